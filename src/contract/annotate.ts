export const annotateContract = {}
