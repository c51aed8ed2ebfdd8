import { create, fromBinary, type MessageInitShape, toBinary } from '@bufbuild/protobuf'
import {
  type GraphProtoSchema,
  type ModelProto,
  ModelProtoSchema,
  type TensorProto,
  type ValueInfoProto,
  ValueInfoProtoSchema,
} from 'onnx-buf'
import { type Node, nodeOf } from './onnx-node.ts'

/** The runtime's names, in the order of ONNX's numbers. */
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
  readonly #model: ModelProto
  readonly #weights: TensorProto[]

  constructor(bytes: Uint8Array) {
    this.#model = decode(bytes)
    const { graph, opsetImport } = this.#model
    if (!graph) throw new Error('it holds no ONNX graph')
    this.#model.graph = undefined
    this.#weights = graph.initializer
    this.nodes = graph.node.map(nodeOf)
    this.opset = Number(opsetImport.find(({ domain }) => !domain)?.version ?? 0)
    const weights = new Set(graph.initializer.map(({ name }) => name))
    this.inputs = graph.input.filter(({ name }) => !weights.has(name)).map(infoOf)
    this.outputs = graph.output.map(infoOf)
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
    const structure = {
      name: 'part',
      node: nodes.map(({ proto }) => proto),
      input: inputs.filter(({ name }) => needed.has(name)).map(protoOf),
      output: outputs.map((name) => ({ name })),
    }
    const weights = this.#weights.filter(({ name }) => needed.has(name))
    // Messages that follow each other are read as one. Written at once, the weights would be copied several times.
    return Buffer.concat([
      toBinary(ModelProtoSchema, this.#model),
      encode(structure),
      ...weights.map((weight) => encode({ initializer: [weight] })),
    ])
  }
}

function decode(bytes: Uint8Array): ModelProto {
  try {
    return fromBinary(ModelProtoSchema, bytes)
  } catch (cause) {
    throw new Error('it is cut off, or is not ONNX', { cause })
  }
}

function encode(graph: MessageInitShape<typeof GraphProtoSchema>): Uint8Array {
  return toBinary(ModelProtoSchema, create(ModelProtoSchema, { graph }))
}

function infoOf({ name, type }: ValueInfoProto): TensorInfo {
  const tensor = type?.value.case === 'tensorType' ? type.value.value : undefined
  // Some exporters write a free size as -1.
  const shape = tensor?.shape?.dim.map(({ value: size }) =>
    size.case === 'dimValue' && size.value >= 0 ? Number(size.value) : null,
  )
  return { name, type: ELEMENT_TYPES[tensor?.elemType ?? 0] ?? 'unknown', shape: shape ?? [] }
}

function protoOf({ name, type, shape }: TensorInfo): ValueInfoProto {
  const dim = shape.map((size) => (size === null ? {} : { value: { case: 'dimValue' as const, value: BigInt(size) } }))
  const tensor = { elemType: ELEMENT_TYPES.indexOf(type), shape: dim.length > 0 ? { dim } : undefined }
  return create(ValueInfoProtoSchema, { name, type: { value: { case: 'tensorType', value: tensor } } })
}
