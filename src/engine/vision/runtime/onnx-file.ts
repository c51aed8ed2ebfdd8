import { encodeBytes, encodeNumber, fieldsOf, select } from './protobuf.ts'

// Field numbers of onnx.proto.
const MODEL_GRAPH = 7
const GRAPH = { node: 1, name: 2, initializer: 5, input: 11, output: 12 }
const NODE = { input: 1, output: 2, attribute: 5 }
const ATTRIBUTE_GRAPH = 6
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

interface Node {
  reads: string[]
  writes: string[]
  encoded: Buffer
}

/** An ONNX file, open far enough to take parts out of its graph. */
export class OnnxFile {
  readonly inputs: TensorInfo[]
  readonly outputs: TensorInfo[]
  /** Each comes after those that it reads from. */
  readonly nodes: Node[]
  readonly #initializers: Map<string, Buffer>
  readonly #besideGraph: Buffer[]

  constructor(bytes: Buffer) {
    const fields = fieldsOf(bytes)
    const graph = fields.find(({ number }) => number === MODEL_GRAPH)?.body
    if (!graph) throw new Error('it holds no ONNX graph')
    this.#besideGraph = fields.filter(({ number }) => number !== MODEL_GRAPH).map(({ encoded }) => encoded)
    this.#initializers = new Map(
      select(graph, GRAPH.initializer).map(({ body, encoded }) => [strings(body, INITIALIZER_NAME).join(), encoded]),
    )
    this.nodes = select(graph, GRAPH.node).map(({ body, encoded }) => ({
      reads: readsOf(body),
      writes: strings(body, NODE.output),
      encoded,
    }))
    const infos = (number: number): TensorInfo[] => select(graph, number).map(({ body }) => decodeInfo(body))
    this.inputs = infos(GRAPH.input).filter(({ name }) => !this.#initializers.has(name))
    this.outputs = infos(GRAPH.output)
  }

  /** A model of just the nodes and weights that lead from these tensors to those. */
  extract(inputs: readonly TensorInfo[], outputs: readonly string[]): Buffer {
    const given = new Set(inputs.map(({ name }) => name))
    const needed = new Set(outputs)
    const kept: Buffer[] = []
    for (const { reads, writes, encoded } of this.nodes.toReversed()) {
      if (!writes.some((name) => needed.has(name) && !given.has(name))) continue
      kept.push(encoded)
      for (const name of reads) needed.add(name)
    }
    const graph = [
      ...kept.reverse(),
      ...encodeString(GRAPH.name, 'part'),
      ...[...this.#initializers].filter(([name]) => needed.has(name)).map(([, encoded]) => encoded),
      ...inputs.flatMap((input) => encodeBytes(GRAPH.input, encodeInfo(input))),
      ...outputs.flatMap((name) => encodeBytes(GRAPH.output, encodeString(VALUE.name, name))),
    ]
    return Buffer.concat([...this.#besideGraph, ...encodeBytes(MODEL_GRAPH, graph)])
  }
}

function strings(message: Buffer, number: number, ...deeper: number[]): string[] {
  return select(message, number, ...deeper)
    .map(({ body }) => body.toString())
    .filter(Boolean)
}

/** The branches of an If and the body of a Loop read the outer graph's tensors without declaring them. */
function readsOf(node: Buffer): string[] {
  const inner = select(node, NODE.attribute, ATTRIBUTE_GRAPH, GRAPH.node).flatMap(({ body }) => readsOf(body))
  return [...strings(node, NODE.input), ...inner]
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

function encodeString(number: number, text: string): Buffer[] {
  return encodeBytes(number, [Buffer.from(text)])
}
