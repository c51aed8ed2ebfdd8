export interface Piece {
  text: string
  /** Where it starts in the whole text. */
  at: number
  candidate?: number
}

const NUMBER = String.raw`\d+(?![.,]?\d|[%\w])`
const LEAD = String.raw`(?:\b(?:candidates?|instances?|objects?|box(?:es)?|options?|index|answer)(?: numbers?)?[\s:*#(]*|#)`
const JOINT = String.raw`(?:\s*[,/&]\s*(?:and\s+|or\s+)?|\s+(?:and|or|vs\.?)\s+)#?`
const MENTION = new RegExp(`${LEAD}${NUMBER}(?:${JOINT}${NUMBER})*`, 'gi')

/** Cuts a text at the numbers that name a candidate, as in "Candidates 0 and 3". Coordinates and counts stay text. */
export function splitMentions(text: string, candidateCount: number): Piece[] {
  const pieces: Piece[] = []
  let at = 0
  for (const mention of text.matchAll(MENTION)) {
    for (const digits of mention[0].matchAll(/\d+/g)) {
      const candidate = Number(digits[0])
      if (candidate >= candidateCount) continue
      const start = mention.index + digits.index
      pieces.push({ text: text.slice(at, start), at }, { text: digits[0], at: start, candidate })
      at = start + digits[0].length
    }
  }
  return [...pieces, { text: text.slice(at), at }]
}
