export const analysisContract = {}
