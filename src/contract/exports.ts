export const exportsContract = {}
