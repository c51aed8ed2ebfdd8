const ROWS = ['qwertyuiop', 'asdfghjkl', 'zxcvbnm']

/** The letters to the left and right of this one on an English keyboard. */
export function keysBeside(letter: string): string[] {
  const own = letter.toLowerCase()
  const row = ROWS.find((keys) => keys.includes(own)) ?? ''
  return [...row].filter((_, at) => Math.abs(at - row.indexOf(own)) === 1)
}
