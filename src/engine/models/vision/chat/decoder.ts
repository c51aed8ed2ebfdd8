import type { Tensor } from 'onnxruntime-node'
import type { Run } from '../runtime/graphs.ts'
import { float32, floatsOf, indices, int64, rowsOf, type Tensors } from '../runtime/tensors.ts'

export const IMAGE_TOKEN = 49190
export const WIDTH = 576
const LAYERS = 30
const VOCABULARY = 49280
const HIDDEN = -1e30
/** Attention's memory grows with the tokens of a pass times all before them. */
const TOKENS_PER_PASS = 256

/** The keys and values of the tokens read so far. It is never changed, so it can be continued many times. */
export interface Past {
  length: number
  tensors: Tensors
}

export interface Branch {
  /** How many tokens of the past come before it. */
  after: number
  ids: number[]
  /** How many of its last tokens need the distribution that follows them. */
  wanted: number
}

/** SmolVLM's language model. A distribution is the log-probability of each token of the vocabulary. */
export class Decoder {
  readonly start: Past
  readonly #graph: Run

  constructor(graph: Run) {
    this.#graph = graph
    const names = indices(LAYERS).flatMap((layer) => [`past_key${layer}`, `past_value${layer}`])
    this.start = { length: 0, tensors: Object.fromEntries(names.map((name) => [name, float32([], [3, 0, 64])])) }
  }

  /** Reads one or more tokens. The rows of `image` stand in for the image tokens, which come within the first pass. */
  async read(before: Past, ids: number[], image?: Tensor): Promise<{ past: Past; next: Float32Array }> {
    const branch = { after: before.length, ids: ids.slice(0, TOKENS_PER_PASS), wanted: 1 }
    const { log_probabilities, ...present } = await this.#pass(before, [branch], image)
    const tensors = Object.fromEntries(Object.entries(present).map(([name, tensor]) => [`past_${name}`, tensor]))
    const past = { length: before.length + branch.ids.length, tensors }
    if (ids.length > TOKENS_PER_PASS) return this.read(past, ids.slice(TOKENS_PER_PASS))
    return { past, next: log_probabilities?.data as Float32Array }
  }

  /** Tries several continuations in one pass, each blind to the others, and gives each its wanted distributions. */
  async explore(past: Past, branches: Branch[]): Promise<Float32Array[][]> {
    const rows = rowsOf(floatsOf(await this.#pass(past, branches), 'log_probabilities'), VOCABULARY)
    return branches.map(({ wanted }) => rows.splice(0, wanted))
  }

  #pass(past: Past, branches: Branch[], image?: Tensor): Promise<Tensors> {
    const ids = branches.flatMap((branch) => branch.ids)
    const all = past.length + ids.length
    const mask = new Float32Array(ids.length * all).fill(HIDDEN)
    const positions: number[] = []
    const wanted: number[] = []
    for (const branch of branches) {
      const first = positions.length
      for (const offset of indices(branch.ids.length)) {
        const row = mask.subarray((first + offset) * all, (first + offset + 1) * all)
        row.fill(0, 0, branch.after).fill(0, past.length + first, past.length + first + offset + 1)
        positions.push(branch.after + offset)
      }
      wanted.push(...indices(branch.wanted, positions.length - branch.wanted))
    }
    let imageRow = ids.length
    return this.#graph({
      ...past.tensors,
      ids: int64(ids),
      image: image ?? float32(new Float32Array(WIDTH), [1, WIDTH]),
      sources: int64(ids.map((id, row) => (image && id === IMAGE_TOKEN ? imageRow++ : row))),
      positions: float32(positions, [ids.length, 1]),
      mask: float32(mask, [ids.length, all]),
      wanted: int64(wanted),
    })
  }
}
