export const compareContract = {}
