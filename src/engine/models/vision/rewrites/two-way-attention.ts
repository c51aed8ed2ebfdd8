import type { Editor, Rewrite } from '../runtime/editor.ts'
import type { Node } from '../runtime/onnx-node.ts'

/**
 * Grounding DINO's fusion layer projects 13,294 positions three times, to meet a few words. Matrix products are
 * associative, so the same weights can go on the words' side of each product.
 */
export const projectOnTheTextSide: Rewrite = (graph) => {
  for (const scores of graph.all('MatMul')) {
    const [queries, keys] = scores.reads
    const [unscaled, scale] = graph.operandsOf(graph.before(queries, 'Mul'))
    const query = graph.linearBefore(unscaled)
    const mixes = mixesAfter(graph, scores)
    const toText = mixes.find(({ reads }) => graph.linearBefore(reads[1])?.input === query?.input)
    const toImage = mixes.find((mix) => mix !== toText)
    const value = graph.linearBefore(toText?.reads[1])
    const out = graph.linearAfter(toImage)
    if (mixes.length !== 2 || !keys || !scale || !query || !toText || !toImage || !value || !out) continue

    const times = (left: string, right: string): string => graph.add('MatMul', [left, right])
    const flip = (tensor: string): string => graph.add('Transpose', [tensor], { perm: [0, 2, 1] })
    // As the keys are [heads, channels, words], this gives [heads, channels, the rest].
    const byHead = (tensor: string): string => graph.reshape(tensor, graph.sizes(keys, [0, 1]), [-1])
    const intoHeads = (tensor: string): string => flip(byHead(graph.add('Transpose', [tensor])))

    const scaledKeys = graph.add('Mul', [keys, scale])
    const products = times(query.input, times(intoHeads(query.weight), scaledKeys))
    graph.replace(scores.writes[0], graph.add('Add', [products, times(intoHeads(query.bias), scaledKeys)]))

    // A softmax's rows sum to 1, so the bias passes through.
    const pooled = times(times(toText.reads[0] as string, value.input), intoHeads(value.weight))
    graph.replace(toText.writes[0], graph.add('Add', [pooled, intoHeads(value.bias)]))

    const [attention, words] = toImage.reads as [string, string]
    const byPosition = graph.add('Flatten', [graph.add('Transpose', [attention], { perm: [1, 0, 2] })], { axis: 1 })
    const projected = times(byPosition, graph.add('Flatten', [times(words, byHead(out.weight))], { axis: 2 }))
    // It has no batch axis, which the residual sum that reads it restores.
    graph.replace(out.output, graph.add('Add', [projected, out.bias]))
  }
}

const BETWEEN = ['Add', 'Cast', 'Clip', 'Identity', 'Max', 'Min', 'Sub', 'Transpose', 'Where']

/** The products that use the scores, through a softmax in one direction or the other. */
function mixesAfter(graph: Editor, node: Node): Node[] {
  const found = graph.readersOf(node.writes[0]).flatMap((reader) => {
    if (reader.operator === 'Softmax') return graph.after(reader, 'MatMul') ?? []
    return BETWEEN.includes(reader.operator) ? mixesAfter(graph, reader) : []
  })
  return [...new Set(found)]
}
