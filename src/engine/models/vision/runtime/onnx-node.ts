import { create, type MessageInitShape } from '@bufbuild/protobuf'
import {
  type AttributeProto,
  type AttributeProtoSchema,
  AttributeProto_AttributeType as AttributeType,
  type NodeProto,
  NodeProtoSchema,
} from 'onnx-buf'
import type { Tensor } from 'onnxruntime-node'

export interface Node {
  operator: string
  reads: string[]
  writes: string[]
  proto: NodeProto
  /** Of a node that we compute ourselves. The result has the type and shape of the first input. */
  kernel?: (...inputs: Tensor[]) => Tensor
}

export type Attributes = Record<string, number | number[] | { float: number }>

export function nodeOf(proto: NodeProto): Node {
  // The branches of an If and the body of a Loop read the outer graph's tensors without declaring them.
  const inner = proto.attribute.flatMap(({ g }) => g?.node ?? []).flatMap((node) => nodeOf(node).reads)
  const reads = [...proto.input.filter(Boolean), ...inner]
  return { operator: proto.opType, reads, writes: proto.output.filter(Boolean), proto }
}

/** By position, with an empty name for one that is left out. */
export function inputsOf({ proto }: Node): string[] {
  return proto.input
}

/** The one or more values of an attribute, or none where it is absent. */
export function integersOf(node: Node, name: string): number[] {
  const attribute = attributeOf(node, name)
  return (attribute?.type === AttributeType.INT ? [attribute.i] : (attribute?.ints ?? [])).map(Number)
}

export function textOf(node: Node, name: string): string {
  return new TextDecoder().decode(attributeOf(node, name)?.s)
}

function attributeOf({ proto }: Node, name: string): AttributeProto | undefined {
  return proto.attribute.find((attribute) => attribute.name === name)
}

/** An operator that is not standard comes after its domain and a colon. */
export function createNode(operator: string, input: string[], written: string, attributes: Attributes = {}): Node {
  const [opType, domain] = operator.split(':').reverse()
  const attribute = Object.entries(attributes).map(([name, value]) => attributeFrom(name, value))
  return nodeOf(create(NodeProtoSchema, { opType, domain, input, output: [written], attribute }))
}

/** The same standard operator and attributes, on other tensors. */
export function copyNode({ proto: { opType, attribute } }: Node, input: string[], written: string): Node {
  return nodeOf(create(NodeProtoSchema, { opType, input, output: [written], attribute }))
}

function attributeFrom(name: string, value: Attributes[string]): MessageInitShape<typeof AttributeProtoSchema> {
  if (typeof value === 'number') return { name, type: AttributeType.INT, i: BigInt(value) }
  if ('float' in value) return { name, type: AttributeType.FLOAT, f: value.float }
  return { name, type: AttributeType.INTS, ints: value.map(BigInt) }
}
