import type { OnnxFile } from './onnx-file.ts'
import { type Attributes, copyNode, createNode, inputsOf, type Node } from './onnx-node.ts'

/** Gives the same outputs up to rounding. What it does not recognise, it leaves as it is. */
export type Rewrite = (graph: Editor) => void

/** `input` times `weight`, which is [inputs, outputs], plus `bias`. */
export interface Linear {
  input: string
  weight: string
  bias: string
  output: string
}

/** These only move values, and exporters differ in which of them they write. */
const LAYOUT = new Set('Cast Flatten Gather Identity Reshape Slice Split Squeeze Transpose Unsqueeze'.split(' '))

/** Finds a layer by the flow of data, whatever its names, and puts other nodes in its place. */
export class Editor {
  readonly #file: OnnxFile
  readonly #writers = new Map<string, Node>()
  readonly #readers = new Map<string, Node[]>()
  /** What depends on the values of an input. */
  readonly #varying: Set<string>
  readonly #added: Node[] = []

  constructor(file: OnnxFile) {
    this.#file = file
    this.#varying = new Set(file.inputs.map(({ name }) => name))
    for (const node of file.nodes) {
      for (const written of node.writes) this.#writers.set(written, node)
      if (node.operator === 'Shape') continue
      for (const read of node.reads) this.#readers.set(read, [...this.readersOf(read), node])
      if (node.reads.some((read) => this.varies(read))) for (const written of node.writes) this.#varying.add(written)
    }
  }

  get opset(): number {
    return this.#file.opset
  }

  all(operator: string): Node[] {
    return this.#file.nodes.filter((node) => node.operator === operator)
  }

  varies(tensor: string): boolean {
    return this.#varying.has(tensor)
  }

  readersOf(tensor: string | undefined): Node[] {
    return this.#readers.get(tensor ?? '') ?? []
  }

  /** The node of one of these kinds that gives the tensor, with nothing but layout between. */
  before(tensor: string | undefined, ...operators: string[]): Node | undefined {
    const node = this.#writers.get(tensor ?? '')
    if (!node || operators.includes(node.operator)) return node
    return LAYOUT.has(node.operator) ? this.before(node.reads[0], ...operators) : undefined
  }

  /** The same towards the outputs. */
  after(node: Node | undefined, ...operators: string[]): Node | undefined {
    const readers = this.readersOf(node?.writes[0])
    const layout = readers.filter(({ operator }) => LAYOUT.has(operator))
    return (
      readers.find(({ operator }) => operators.includes(operator)) ??
      layout.map((each) => this.after(each, ...operators)).find(Boolean)
    )
  }

  /** The operands of an Add or a Mul, with one that varies first. */
  operandsOf(node: Node | undefined): string[] {
    return node?.reads.toSorted((a, b) => Number(this.varies(b)) - Number(this.varies(a))) ?? []
  }

  linearBefore(tensor: string | undefined): Linear | undefined {
    const sum = this.before(tensor, 'Add')
    const [product, bias] = this.operandsOf(sum)
    const [input, weight] = this.before(product, 'MatMul')?.reads ?? []
    if (!sum || !input || !weight || !bias || this.varies(weight) || this.varies(bias)) return undefined
    return { input, weight, bias, output: sum.writes[0] as string }
  }

  linearAfter(node: Node | undefined): Linear | undefined {
    return this.linearBefore(this.after(this.after(node, 'MatMul'), 'Add')?.writes[0])
  }

  /** Gives the name of the new node's result. A list among the inputs becomes a constant. */
  add(operator: string, inputs: (string | number[])[], attributes?: Attributes, kernel?: Node['kernel']): string {
    const reads = inputs.map((each) => (Array.isArray(each) ? this.add('Constant', [], { value_ints: each }) : each))
    return this.#append((name) => ({ ...createNode(operator, reads, name, attributes), kernel }))
  }

  /** Adds the node again, with another first input. */
  repeat(node: Node, input: string): string {
    return this.#append((name) => copyNode(node, inputsOf(node).with(0, input), name))
  }

  #append(create: (name: string) => Node): string {
    const name = `rewritten/${this.#file.nodes.length + this.#added.length}`
    this.#added.push(create(name))
    return name
  }

  sizes(tensor: string, axes: number[]): string {
    return this.add('Gather', [this.add('Shape', [tensor]), axes])
  }

  reshape(tensor: string, ...shape: (string | number[])[]): string {
    return this.add('Reshape', [tensor, this.add('Concat', shape, { axis: 0 })])
  }

  /** The added nodes take the place of the tensor's writer. Those that only led to it are dropped at the cut. */
  replace(tensor: string | undefined, replacement: string): void {
    const { nodes } = this.#file
    const at = nodes.findIndex(({ writes }) => writes[0] === tensor)
    nodes.splice(at, 1, ...this.#added.splice(0), createNode('Identity', [replacement], tensor as string))
  }
}
