import { join } from 'node:path'
import { Export } from '../runtime/export.ts'
import type { Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { floatsOf, int64 } from '../runtime/tensors.ts'
import { loadClipTokenizer } from './clip-tokenizer.ts'

export const CLIP_WIDTH = 512

/** CLIP's text encoder: a phrase to its embedding, of unit length. */
export async function loadClipText(graphs: Graphs): Promise<(phrase: string) => Promise<Float32Array>> {
  const model = await Export.read(join(graphs.folder, 'text_model.onnx'))
  model.require('CLIP text', { input_ids: ['int64', 1, 'free'] }, { text_embeds: ['float32', 1, CLIP_WIDTH] })
  const graph = await model.open(graphs, 'clip-text', ['text_embeds'])
  const tokenize = await loadClipTokenizer(graphs.folder, 77)
  const embeddings = new Memo<Float32Array>(20_000)
  return (phrase) =>
    embeddings.get(phrase, async () => {
      const ids = tokenize(phrase)
      const embedding = floatsOf(await graph({ input_ids: int64(ids, [1, ids.length]) }), 'text_embeds')
      const length = Math.hypot(...embedding)
      return embedding.map((value) => value / length)
    })
}
