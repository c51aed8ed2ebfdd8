import { readFile, realpath } from 'node:fs/promises'
import { dirname } from 'node:path'
import { InputError, messageOf } from '../../../core/errors.ts'
import type { Graph, Graphs } from './graphs.ts'
import { OnnxFile, type TensorInfo } from './onnx-file.ts'

/** By name: the type, then each size, as a number, `any`, or `free` where the export must not have fixed it. */
export type Layout = Record<string, readonly [type: string, ...sizes: (number | 'any' | 'free')[]]>

/** `join` takes all that `image` and `text` give, and gives the export's outputs. */
export interface Parts {
  image: Graph
  text: Graph
  join: Graph
}

const [IMAGE, TEXT] = [1, 2]

/** A model as its publisher or a user exported it. */
export class Export {
  readonly file: OnnxFile
  readonly #path: string
  readonly #folder: string

  private constructor(file: OnnxFile, path: string, folder: string) {
    this.file = file
    this.#path = path
    this.#folder = folder
  }

  static async read(path: string): Promise<Export> {
    try {
      return new Export(new OnnxFile(await readFile(path)), path, dirname(await realpath(path)))
    } catch (error) {
      throw new InputError(`Cannot read the model ${path}: ${messageOf(error)}.`)
    }
  }

  /** The size that the export fixes for an axis of an input, if it does. */
  sizeOf(input: string, axis: number): number | undefined {
    return this.file.inputs.find(({ name }) => name === input)?.shape[axis] ?? undefined
  }

  /** Refuses a file that does not take exactly these inputs, or lacks one of these outputs. */
  require(family: string, inputs: Layout, outputs: Layout): void {
    const extra = this.file.inputs.filter(({ name }) => !Object.hasOwn(inputs, name))
    const faults = [
      ...mismatches('input', inputs, this.file.inputs),
      ...mismatches('output', outputs, this.file.outputs),
      ...extra.map(({ name }) => `it has an unknown input ${name}`),
    ]
    if (faults.length) throw new InputError(`${this.#path} is not a usable ${family} export: ${faults.join('; ')}.`)
  }

  open(graphs: Graphs, name: string, outputs: string[]): Promise<Graph> {
    return this.#openPart(graphs, name, this.file.inputs, outputs)
  }

  /**
   * Cuts the graph where image and text first meet, so that what comes before can be computed once and kept.
   * The cut follows the flow of data, and needs no knowledge of the exporter's names.
   */
  async cut(graphs: Graphs, name: string, imageInputs: string[], outputs: string[]): Promise<Parts> {
    const sides = new Map(this.file.inputs.map(({ name }) => [name, imageInputs.includes(name) ? IMAGE : TEXT]))
    const crossing = new Set(outputs)
    for (const { reads, writes } of this.file.nodes) {
      const side = reads.reduce((all, read) => all | (sides.get(read) ?? 0), 0)
      for (const written of writes) sides.set(written, side)
      if (side === (IMAGE | TEXT)) for (const read of reads) crossing.add(read)
    }
    const openSide = (label: string, side: number): Promise<Graph> => {
      const inputs = this.file.inputs.filter(({ name }) => sides.get(name) === side)
      const gives = [...crossing].filter((tensor) => sides.get(tensor) === side)
      return this.#openPart(graphs, `${name}-${label}`, inputs, gives)
    }
    const image = await openSide('image', IMAGE)
    const text = await openSide('text', TEXT)
    return { image, text, join: await this.#openPart(graphs, `${name}-join`, [...image.gives, ...text.gives], outputs) }
  }

  async #openPart(graphs: Graphs, name: string, inputs: TensorInfo[], outputs: string[]): Promise<Graph> {
    try {
      return await graphs.open(name, this.file.extract(inputs, outputs), this.#folder)
    } catch (error) {
      throw new InputError(`Cannot load the model ${this.#path} on ${graphs.provider}: ${messageOf(error)}`)
    }
  }
}

function mismatches(kind: string, layout: Layout, found: TensorInfo[]): string[] {
  return Object.entries(layout).flatMap(([name, [type, ...sizes]]) => {
    const tensor = found.find((each) => each.name === name)
    if (!tensor) return `it has no ${kind} ${name} (it has ${found.map((each) => each.name).join(', ')})`
    const { shape } = tensor
    const sizesFit = shape.every((size, axis) => size === null || sizes[axis] === 'any' || sizes[axis] === size)
    if (tensor.type === type && [0, sizes.length].includes(shape.length) && sizesFit) return []
    const actual = shape.map((size) => size ?? 'free').join(', ')
    return `its ${kind} ${name} is ${tensor.type} [${actual}], not ${type} [${sizes.join(', ')}]`
  })
}
