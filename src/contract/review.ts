export const reviewContract = {}
