import type { Tensor } from 'onnxruntime-node'
import { encodeBytes, encodeFloat, encodeNumber, encodeString, select, strings } from './protobuf.ts'

// Field numbers of onnx.proto.
const NODE = { input: 1, output: 2, operator: 4, attribute: 5, domain: 7 }
const ATTRIBUTE = { name: 1, float: 2, integer: 3, text: 4, graph: 6, integers: 8, type: 20 }
const TYPE = { float: 1, integer: 2, integers: 7 }
const GRAPH_NODE = 1

export interface Node {
  operator: string
  reads: string[]
  writes: string[]
  body: Buffer
  /** Of a node that we compute ourselves. The result has the type and shape of the first input. */
  kernel?: (...inputs: Tensor[]) => Tensor
}

export type Attributes = Record<string, number | number[] | { float: number }>

export function decodeNode(body: Buffer): Node {
  // The branches of an If and the body of a Loop read the outer graph's tensors without declaring them.
  const inner = select(body, NODE.attribute, ATTRIBUTE.graph, GRAPH_NODE).flatMap((node) => decodeNode(node.body).reads)
  const reads = [...strings(body, NODE.input), ...inner]
  return { operator: strings(body, NODE.operator).join(), reads, writes: strings(body, NODE.output), body }
}

/** By position, with an empty name for one that is left out. */
export function inputsOf(node: Node): string[] {
  return select(node.body, NODE.input).map(({ body }) => body.toString())
}

/** The one or more values of an attribute, or none where it is absent. A negative one arrives as a huge number. */
export function integersOf(node: Node, name: string): number[] {
  const attribute = attributeOf(node, name)
  return [...select(attribute, ATTRIBUTE.integer), ...select(attribute, ATTRIBUTE.integers)].map(({ value }) => value)
}

export function textOf(node: Node, name: string): string {
  return strings(attributeOf(node, name), ATTRIBUTE.text).join()
}

function attributeOf({ body }: Node, name: string): Buffer {
  const found = select(body, NODE.attribute).find((each) => strings(each.body, ATTRIBUTE.name).includes(name))
  return found?.body ?? Buffer.alloc(0)
}

/** An operator that is not standard comes after its domain and a colon. */
export function createNode(operator: string, reads: string[], written: string, attributes: Attributes = {}): Node {
  const [name = '', domain = ''] = operator.split(':').reverse()
  const fields = [
    ...reads.map((read) => encodeString(NODE.input, read)),
    encodeString(NODE.output, written),
    encodeString(NODE.operator, name),
    encodeString(NODE.domain, domain),
    ...Object.entries(attributes).map(([key, value]) =>
      encodeBytes(NODE.attribute, [...encodeString(ATTRIBUTE.name, key), ...encodeValue(value)]),
    ),
  ]
  return decodeNode(Buffer.concat(fields.flat()))
}

/** The same standard operator and attributes, on other tensors. */
export function copyNode(node: Node, reads: string[], written: string): Node {
  const attributes = select(node.body, NODE.attribute).map(({ encoded }) => encoded)
  return decodeNode(Buffer.concat([createNode(node.operator, reads, written).body, ...attributes]))
}

function encodeValue(value: Attributes[string]): Buffer[] {
  const type = (number: number): Buffer => encodeNumber(ATTRIBUTE.type, number)
  if (typeof value === 'number') return [type(TYPE.integer), encodeNumber(ATTRIBUTE.integer, value)]
  if ('float' in value) return [type(TYPE.float), encodeFloat(ATTRIBUTE.float, value.float)]
  return [type(TYPE.integers), ...value.map((each) => encodeNumber(ATTRIBUTE.integers, each))]
}
