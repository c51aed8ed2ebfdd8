import { decodeNode, type Node } from './onnx-node.ts'
import { encodeBytes, encodeNumber, encodeString, fieldsOf, select, strings } from './protobuf.ts'

// Field numbers of onnx.proto.
const MODEL = { graph: 7, opset: 8 }
const OPSET = { domain: 1, version: 2 }
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 }
const INITIALIZER_NAME = 8
const VALUE = { name: 1, type: 2 }
const TYPE_TENSOR = 1
const TENSOR = { element: 1, shape: 2 }
const SHAPE_DIMENSION = 1
const DIMENSION_SIZE = 1
const ELEMENT_TYPES =
  'unknown float32 uint8 int8 uint16 int16 int32 int64 string bool float16 float64 uint32 uint64'.split(' ')

export interface TensorInfo {
  name: string
  type: string
  /** Null for a size that is free. Empty when the rank is not stated. */
  shape: (number | null)[]
}

/** An ONNX file, open far enough to take parts out of its graph. */
export class OnnxFile {
  readonly inputs: TensorInfo[]
  readonly outputs: TensorInfo[]
  /** Each comes after those that it reads from. */
  readonly nodes: Node[]
  /** The version of the standard operators. */
  readonly opset: number
  readonly #initializers: Map<string, Buffer>
  readonly #besideGraph: Buffer[]

  constructor(bytes: Buffer) {
    const fields = fieldsOf(bytes)
    const graph = fields.find(({ number }) => number === MODEL.graph)?.body
    if (!graph) throw new Error('it holds no ONNX graph')
    this.#besideGraph = fields.filter(({ number }) => number !== MODEL.graph).map(({ encoded }) => encoded)
    this.#initializers = new Map(
      select(graph, GRAPH.initializer).map(({ body, encoded }) => [strings(body, INITIALIZER_NAME).join(), encoded]),
    )
    this.nodes = select(graph, GRAPH.node).map(({ body }) => decodeNode(body))
    const standard = select(bytes, MODEL.opset).find(({ body }) => !strings(body, OPSET.domain).length)
    this.opset = (standard && select(standard.body, OPSET.version)[0]?.value) ?? 0
    const infos = (number: number): TensorInfo[] => select(graph, number).map(({ body }) => decodeInfo(body))
    this.inputs = infos(GRAPH.input).filter(({ name }) => !this.#initializers.has(name))
    this.outputs = infos(GRAPH.output)
  }

  /** The nodes that lead from these tensors to those. */
  between(given: readonly string[], outputs: readonly string[]): Node[] {
    const needed = new Set(outputs)
    const kept: Node[] = []
    for (const node of this.nodes.toReversed()) {
      if (!node.writes.some((name) => needed.has(name) && !given.includes(name))) continue
      kept.push(node)
      for (const name of node.reads) needed.add(name)
    }
    return kept.reverse()
  }

  /** A model of just those nodes, with the weights and the inputs that they read. */
  extract(inputs: readonly TensorInfo[], outputs: readonly string[]): Buffer {
    const nodes = this.between(
      inputs.map(({ name }) => name),
      outputs,
    )
    const needed = new Set([...outputs, ...nodes.flatMap(({ reads }) => reads)])
    const graph = [
      ...nodes.flatMap(({ body }) => encodeBytes(GRAPH.node, [body])),
      ...encodeString(GRAPH.name, 'part'),
      ...[...this.#initializers].filter(([name]) => needed.has(name)).map(([, encoded]) => encoded),
      ...inputs.filter(({ name }) => needed.has(name)).flatMap((input) => encodeBytes(GRAPH.input, encodeInfo(input))),
      ...outputs.flatMap((name) => encodeBytes(GRAPH.output, encodeString(VALUE.name, name))),
    ]
    return Buffer.concat([...this.#besideGraph, ...encodeBytes(MODEL.graph, graph)])
  }
}

function decodeInfo(value: Buffer): TensorInfo {
  const [element] = select(value, VALUE.type, TYPE_TENSOR, TENSOR.element)
  const dimensions = select(value, VALUE.type, TYPE_TENSOR, TENSOR.shape, SHAPE_DIMENSION)
  const sizes = dimensions.map(({ body }) => select(body, DIMENSION_SIZE)[0]?.value ?? null)
  return {
    name: strings(value, VALUE.name).join(),
    type: ELEMENT_TYPES[element?.value ?? 0] ?? 'unknown',
    // Some exporters write a free size as -1, which arrives as a huge number.
    shape: sizes.map((size) => (Number.isSafeInteger(size) ? size : null)),
  }
}

function encodeInfo({ name, type, shape }: TensorInfo): Buffer[] {
  const dimensions = shape.flatMap((size) =>
    encodeBytes(SHAPE_DIMENSION, size === null ? [] : [encodeNumber(DIMENSION_SIZE, size)]),
  )
  const tensor = [
    encodeNumber(TENSOR.element, ELEMENT_TYPES.indexOf(type)),
    ...(shape.length ? encodeBytes(TENSOR.shape, dimensions) : []),
  ]
  return [...encodeString(VALUE.name, name), ...encodeBytes(VALUE.type, encodeBytes(TYPE_TENSOR, tensor))]
}
