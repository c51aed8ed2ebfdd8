export const tracesContract = {}
