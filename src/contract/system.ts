export const systemContract = {}
