import type { Rewrite } from '../runtime/editor.ts'

/** Attention without a mask becomes one operator, which never holds the whole matrix of scores. */
export const fuseAttention: Rewrite = (graph) => {
  for (const softmax of graph.all('Softmax')) {
    const [unscaled = softmax.reads[0], scale] = graph.operandsOf(graph.before(softmax.reads[0], 'Mul'))
    const [query, transposedKey] = graph.before(unscaled, 'MatMul')?.reads ?? []
    const mix = graph.after(softmax, 'MatMul')
    const value = mix?.reads[1]
    if (!query || !transposedKey || !value || (scale && graph.varies(scale))) continue

    // Each head passes as a batch item of its own, so their number need not be known.
    const heads = (tensor: string): string => graph.reshape(tensor, [-1], graph.sizes(tensor, [-2, -1]))
    const key = graph.add('Transpose', [heads(transposedKey)], { perm: [0, 2, 1] })
    const inputs = [heads(scale ? graph.add('Mul', [query, scale]) : query), key, heads(value)]
    const mixed = graph.add('com.microsoft:MultiHeadAttention', inputs, { num_heads: 1, scale: { float: 1 } })
    graph.replace(mix.writes[0], graph.add('Reshape', [mixed, graph.add('Shape', [query])]))
  }
}
