export const GroundPage = (): null => null
