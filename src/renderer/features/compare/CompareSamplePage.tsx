export const CompareSamplePage = (): null => null
