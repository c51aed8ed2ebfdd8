export const AnalysePage = (): null => null
