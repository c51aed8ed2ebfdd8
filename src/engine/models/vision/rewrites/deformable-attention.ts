import { Tensor } from 'onnxruntime-node'
import type { Rewrite } from '../runtime/editor.ts'
import { runKernel } from '../runtime/wasm.ts'

const FLOAT = 1

/** An export samples each map, stacks the samples, weighs and sums them: 200 MB a layer, written three times. */
export const sampleInOneKernel: Rewrite = (graph) => {
  for (const sum of graph.all('ReduceSum')) {
    const [samples, attention] = graph.before(sum.reads[0], 'Mul')?.reads ?? []
    const [map, grid] = graph.before(graph.before(samples, 'Concat')?.reads[0], 'GridSample')?.reads ?? []
    const values = graph.before(map, 'Slice', 'Split')?.reads[0]
    const weights = graph.before(attention, 'Softmax')?.writes[0]
    // The grid is 2 x (centres + offsets / sizes) - 1. The decoder's few queries have another, and are left.
    const [locations] = graph.operandsOf(graph.before(graph.before(grid, 'Sub')?.reads[0], 'Mul'))
    const [centres, scaled] = graph.before(locations, 'Add')?.reads ?? []
    const [offsets, sizes] = graph.before(scaled, 'Div')?.reads ?? []
    const result = graph.after(sum, 'Transpose')
    if (!values || !weights || !centres || !offsets || !sizes || !result) continue

    const asFloats = (tensor: string): string => graph.add('Cast', [tensor], { to: FLOAT })
    const inputs = [values, asFloats(sizes), asFloats(centres), offsets, weights]
    graph.replace(result.writes[0], graph.add('Reshape', [graph.add('Kernel', inputs, {}, attend), [0, 0, -1]]))
  }
}

function attend(...inputs: Tensor[]): Tensor {
  const [values, , , offsets] = inputs as [Tensor, Tensor, Tensor, Tensor]
  const arrays = inputs.map(({ data }) => data as Float32Array)
  const sizes = [...values.dims.slice(1), ...offsets.dims.slice(3, 5)]
  return new Tensor(new Float32Array(runKernel('attendDeformably', arrays, values.size * 4, sizes)), values.dims)
}
