import { BinaryReader } from '@bufbuild/protobuf/wire'

/** Field numbers and a value from SentencePiece's `ModelProto`. */
const PIECE = 1
const PIECE_TEXT = 1
const PIECE_TYPE = 3
const NORMAL = 1

/** Text can spell only the normal pieces; the names of the others get a space, which no text holds by then. */
function nameOf(piece: BinaryReader): string {
  let [text, type] = ['', NORMAL]
  while (piece.pos < piece.len) {
    const [field, wireType] = piece.tag()
    if (field === PIECE_TEXT) text = Buffer.from(piece.bytes()).toString()
    else if (field === PIECE_TYPE) type = piece.int32()
    else piece.skip(wireType)
  }
  return type === NORMAL ? text : ` ${text}`
}

/**
 * The byte-pair tokenizer of a `tokenizer.model` whose pieces are in the order of their merges. The library reads
 * only `tokenizer.json`, and needs 280 MB for SigLIP 2's 580,000 merges.
 */
export function readSentencePiece(model: Uint8Array): (text: string) => number[] {
  const ids = new Map<string, number>()
  const reader = new BinaryReader(model)
  for (let id = 0; reader.pos < reader.len; ) {
    const [field, wireType] = reader.tag()
    if (field === PIECE) ids.set(nameOf(new BinaryReader(reader.bytes())), id++)
    else reader.skip(wireType)
  }
  const firstByte = ids.get(' <0x00>') as number

  return (text) => {
    const pieces = [...text.trim().replace(/\s+/g, '▁')]
    for (;;) {
      const merges = pieces.slice(1).map((next, at) => ids.get(pieces[at] + next) ?? ids.size)
      const first = Math.min(...merges)
      if (first >= ids.size) break
      const at = merges.indexOf(first)
      pieces.splice(at, 2, pieces.slice(at, at + 2).join(''))
    }
    return pieces.flatMap((piece) => ids.get(piece) ?? [...Buffer.from(piece)].map((byte) => firstByte + byte))
  }
}
