export const datasetsContract = {}
