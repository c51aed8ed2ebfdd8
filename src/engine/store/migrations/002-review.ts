export const review: string = ''
