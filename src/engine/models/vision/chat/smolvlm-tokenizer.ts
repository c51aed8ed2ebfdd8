import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { Tokenizer } from '@huggingface/tokenizers'

export interface TextCodec {
  encode(text: string): number[]
  decode(ids: number[]): string
}

/** It knows no special tokens, so a user's "<image>" stays text, and a reply's special tokens are dropped. */
export async function loadSmolVlmTokenizer(folder: string): Promise<TextCodec> {
  const description = JSON.parse(await readFile(join(folder, 'tokenizer.json'), 'utf8'))
  const special = new Set(description.added_tokens.map(({ id }: { id: number }) => id))
  const tokenizer = new Tokenizer({ ...description, added_tokens: [] }, { clean_up_tokenization_spaces: false })
  return {
    encode: (text) => tokenizer.encode(text).ids,
    decode: (ids) => {
      const plain = ids.filter((id) => !special.has(id))
      return plain.length ? tokenizer.decode(plain) : ''
    },
  }
}
