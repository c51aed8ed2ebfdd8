export const serversContract = {}
