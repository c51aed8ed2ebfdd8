import type { Tensor } from 'onnxruntime-node'
import type { Graph, Run } from './graphs.ts'
import type { OnnxFile, TensorInfo } from './onnx-file.ts'
import type { Tensors } from './tensors.ts'

/** `join` takes all that `image` and `text` give, and gives the export's outputs. */
export interface Parts {
  image: Run
  text: Run
  join: Run
}

/** When a tensor can be computed. Each kernel of ours ends a phase of the join, and starts the next. */
const [ALWAYS, IMAGE, TEXT, JOIN] = [0, 1, 2, 3]

/**
 * Cuts a graph where image and text first meet, so that what comes before can be computed once and kept.
 * The cut follows the flow of data, and needs no knowledge of the exporter's names.
 */
export async function cut(
  file: OnnxFile,
  imageInputs: string[],
  outputs: string[],
  open: (part: string, inputs: TensorInfo[], outputs: string[]) => Promise<Graph>,
): Promise<Parts> {
  const nodes = file.between([], outputs)
  const phases = new Map(file.inputs.map(({ name }) => [name, imageInputs.includes(name) ? IMAGE : TEXT]))
  const phaseOf = (tensor: string): number => phases.get(tensor) ?? ALWAYS
  const crossing = new Set(outputs)
  let lastPhase = JOIN
  for (const { reads, writes, kernel } of nodes) {
    const before = reads.map(phaseOf)
    const meets = before.includes(IMAGE) && before.includes(TEXT)
    const phase = kernel ? ++lastPhase : Math.max(meets ? JOIN : ALWAYS, ...before)
    for (const written of writes) phases.set(written, phase)
    for (const read of reads) if (phaseOf(read) !== phase) crossing.add(read)
  }

  const known: TensorInfo[] = []
  const givenBy = (phase: number): string[] => [...crossing].filter((tensor) => phaseOf(tensor) === phase)
  async function openPhase(part: string, inputs: TensorInfo[], gives: string[]): Promise<Graph> {
    const graph = await open(part, inputs, gives)
    known.push(...graph.gives)
    return graph
  }
  const openSide = (part: string, side: number): Promise<Graph> =>
    openPhase(
      part,
      file.inputs.filter(({ name }) => phaseOf(name) === side),
      givenBy(side),
    )
  const image = await openSide('image', IMAGE)
  const text = await openSide('text', TEXT)

  const steps: Run[] = []
  for (const [index, { reads, writes, kernel }] of nodes.filter((node) => node.kernel).entries()) {
    const [name = ''] = writes
    const graph = await openPhase('join', known, [
      ...givenBy(JOIN + index),
      ...reads.filter((read) => phaseOf(read) === ALWAYS),
    ])
    known.push({ ...(known.find((info) => info.name === reads[0]) as TensorInfo), name })
    steps.push(graph, async (tensors) => ({
      [name]: kernel?.(...reads.map((read) => tensors[read] as Tensor)) as Tensor,
    }))
  }
  steps.push(await openPhase('join', known, givenBy(lastPhase)))

  async function join(inputs: Tensors): Promise<Tensors> {
    const tensors = { ...inputs }
    for (const step of steps) Object.assign(tensors, await step(tensors))
    return Object.fromEntries(outputs.map((name) => [name, tensors[name] as Tensor]))
  }
  return { image, text, join }
}
