export const HomePage = (): null => null
