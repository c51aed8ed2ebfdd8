export const browseContract = {}
