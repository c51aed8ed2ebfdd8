const OPENING_WORDS = 3
const TAGS = /<\|?\/?[\w ]+\|?>/g
const OPENING = new RegExp(`^\\s*((?:\\p{L}+[\\s,'’]+){${OPENING_WORDS - 1}}\\p{L}+)`, 'u')

export interface ReplyTraits {
  /** Its first three words in lower case, tags aside. Null where it opens with anything but prose, such as JSON. */
  opening: string | null
  words: number
}

export function traitsOfReply(reply: string): ReplyTraits {
  const text = reply.replace(TAGS, ' ')
  const opening = OPENING.exec(text)?.[1]
    ?.toLowerCase()
    .replace(/\P{L}+/gu, ' ')
  return { opening: opening ?? null, words: text.match(/\S+/g)?.length ?? 0 }
}
