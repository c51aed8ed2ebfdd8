export const RunsPage = (): null => null
