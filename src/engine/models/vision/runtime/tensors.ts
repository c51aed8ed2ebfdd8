import { Tensor } from 'onnxruntime-node'

export type Tensors = Record<string, Tensor>

export function int64(values: readonly number[], shape: readonly number[] = [values.length]): Tensor {
  return new Tensor('int64', BigInt64Array.from(values, BigInt), shape)
}

export function float32(values: ArrayLike<number>, shape: readonly number[]): Tensor {
  return new Tensor('float32', values instanceof Float32Array ? values : Float32Array.from(values), shape)
}

export function floatsOf(outputs: Tensors, name: string): Float32Array {
  const data = outputs[name]?.data
  if (data instanceof Float32Array) return data
  throw new Error(`The model gave no float32 output named ${name}.`)
}

/** Views of the equal rows of a matrix. */
export function rowsOf(values: Float32Array, width: number): Float32Array[] {
  return Array.from({ length: values.length / width }, (_, row) => values.subarray(row * width, (row + 1) * width))
}

/** Of a length that four divides. Four sums, since each addition to one would wait for the last. */
export function dot(a: Float32Array, b: Float32Array): number {
  let [first, second, third, fourth] = [0, 0, 0, 0]
  for (let at = 0; at < a.length; at += 4) {
    first += (a[at] as number) * (b[at] as number)
    second += (a[at + 1] as number) * (b[at + 1] as number)
    third += (a[at + 2] as number) * (b[at + 2] as number)
    fourth += (a[at + 3] as number) * (b[at + 3] as number)
  }
  return first + second + third + fourth
}

export function indices(length: number, first = 0): number[] {
  return Array.from({ length }, (_, index) => first + index)
}
