import type { Rewrite } from '../runtime/editor.ts'
import { inputsOf, integersOf, type Node, textOf } from '../runtime/onnx-node.ts'

/** The head widens each anchor to 512 channels, only to multiply it by a few phrases. They can meet the weights first. */
export const foldTextIntoClassifier: Rewrite = (graph) => {
  for (const widen of graph.all('Conv').filter(isPointwise)) {
    const [features, weight, bias] = widen.reads
    const [next] = graph.readersOf(widen.writes[0])
    const onGrid = next?.operator === 'Einsum' && textOf(next, 'equation') === 'bchw,bkc->bkhw'
    const [product] = onGrid ? [next] : next?.operator === 'Reshape' ? graph.readersOf(next.writes[0]) : []
    const inRows = product?.operator === 'MatMul' && product.reads[1] === next?.writes[0]
    const phrases = product?.reads[onGrid ? 1 : 0]
    if (!(onGrid || inRows) || !product || !phrases || !features || !weight || !bias) continue

    const folded = (tensor: string): string =>
      graph.add('MatMul', [phrases, graph.add('Flatten', [tensor], { axis: 1 })])
    const products = graph.add('MatMul', [folded(weight), graph.add('Reshape', [features, [0, 0, -1]])])
    const scores = graph.add('Add', [products, folded(bias)])
    graph.replace(product.writes[0], onGrid ? graph.reshape(scores, [0, 0], graph.sizes(features, [2, 3])) : scores)
  }
}

/**
 * The neck enlarges a level, stacks it on one of the backbone's, and mixes their channels. Mixed apart, the first is a
 * quarter of the work, and the second belongs to the image alone.
 */
export const mixBeforeEnlarging: Rewrite = (graph) => {
  // A fourth input gives sizes instead of factors, and so fixes the number of channels.
  for (const enlarge of graph.all('Resize').filter((node) => !inputsOf(node)[3])) {
    const [stack] = graph.readersOf(enlarge.writes[0])
    const [mix] = graph.readersOf(stack?.writes[0])
    if (stack?.operator !== 'Concat' || integersOf(stack, 'axis')[0] !== 1 || mix?.operator !== 'Conv') continue
    const [[small], [enlarged, level, third], [, weight, ...bias]] = [enlarge.reads, stack.reads, mix.reads]
    if (!isPointwise(mix) || enlarged !== enlarge.writes[0] || !small || !level || third || !weight) continue

    const all = graph.sizes(weight, [1])
    const first = graph.add('Sub', [all, graph.sizes(level, [1])])
    const mixed = graph.add('Conv', [small, graph.add('Slice', [weight, [0], first, [1]])])
    const rest = graph.add('Conv', [level, graph.add('Slice', [weight, first, all, [1]]), ...bias])
    graph.replace(mix.writes[0], graph.add('Add', [graph.repeat(enlarge, mixed), rest]))
  }
}

function isPointwise(convolution: Node): boolean {
  const [kernel, strides, group, pads] = ['kernel_shape', 'strides', 'group', 'pads'].map((name) =>
    integersOf(convolution, name),
  )
  return kernel?.join() === '1,1' && [strides, group].flat().every((size) => size === 1) && !pads?.some(Boolean)
}

/** A box's edge is a softmax over 16 channels, which the runtime works through one short row at a time. */
export const spellOutSoftmax: Rewrite = (graph) => {
  // Before opset 13, a softmax spans all the axes from its own on.
  for (const softmax of graph.opset < 13 ? [] : graph.all('Softmax')) {
    const [logits] = softmax.reads
    if (!logits || integersOf(softmax, 'axis')[0] !== 1) continue
    const peak =
      graph.opset < 18 ? graph.add('ReduceMax', [logits], { axes: [1] }) : graph.add('ReduceMax', [logits, [1]])
    const powers = graph.add('Exp', [graph.add('Sub', [logits, peak])])
    graph.replace(softmax.writes[0], graph.add('Div', [powers, graph.add('ReduceSum', [powers, [1]])]))
  }
}
