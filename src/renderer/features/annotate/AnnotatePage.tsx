export const AnnotatePage = (): null => null
