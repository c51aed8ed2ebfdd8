export const servers: string = ''
