export const DropAnywhere = (): null => null
