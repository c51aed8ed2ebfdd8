import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'

const START = 49406
const END = 49407
const WORDS = String.raw`'s|'t|'re|'ve|'m|'ll|'d|[\p{L}]+|[\p{N}]|[^\s\p{L}\p{N}]+`

/** The ids from the start token to the end token, cut to the length that the model takes. */
export type ClipTokenizer = (phrase: string) => number[]

export async function loadClipTokenizer(folder: string, maxTokens: number): Promise<ClipTokenizer> {
  const vocab = JSON.parse(await readFile(join(folder, 'vocab.json'), 'utf8'))
  const merges = (await readFile(join(folder, 'merges.txt'), 'utf8')).trim().split('\n').slice(1)
  const words = { type: 'Split', pattern: { Regex: WORDS }, behavior: 'Removed', invert: true }
  const tokenizer = new Tokenizer(
    {
      model: { type: 'BPE', vocab, merges, end_of_word_suffix: '</w>', unk_token: '<|endoftext|>' },
      normalizer: { type: 'Sequence', normalizers: [{ type: 'NFC' }, { type: 'Lowercase' }] },
      pre_tokenizer: { type: 'Sequence', pretokenizers: [words, { type: 'ByteLevel', add_prefix_space: false }] },
      added_tokens: [],
      post_processor: null,
      decoder: null,
    },
    {},
  )
  return (phrase) => [START, ...tokenizer.encode(phrase).ids.slice(0, maxTokens - 2), END]
}
