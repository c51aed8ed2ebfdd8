import { readFile, realpath } from 'node:fs/promises'
import { dirname } from 'node:path'
import { InputError, messageOf } from '../../../../core/errors.ts'
import { cut, type Parts } from './cut.ts'
import { Editor, type Rewrite } from './editor.ts'
import type { Graph, Graphs } from './graphs.ts'
import { OnnxFile, type TensorInfo } from './onnx-file.ts'

/** By name: the type, then each size, as a number, `any`, or `free` where the export must not have fixed it. */
export type Layout = Record<string, readonly [type: string, ...sizes: (number | 'any' | 'free')[]]>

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

  /** Where they are allowed, the rewrites first put faster forms in the place of what they recognise. */
  cut(graphs: Graphs, name: string, imageInputs: string[], outputs: string[], rewrites: Rewrite[]): Promise<Parts> {
    for (const rewrite of graphs.rewriting.isAllowed ? rewrites : []) {
      graphs.rewriting.isUsed = true
      rewrite(new Editor(this.file))
    }
    return cut(this.file, imageInputs, outputs, (part, ...ends) => this.#openPart(graphs, `${name}-${part}`, ...ends))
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
