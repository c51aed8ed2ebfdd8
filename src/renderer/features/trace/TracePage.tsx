export const TracePage = (): null => null
