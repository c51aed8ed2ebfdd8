export const BrowsePage = (): null => null
