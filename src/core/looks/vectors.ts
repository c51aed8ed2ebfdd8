/** An embedding in 8 bits a number. Only its direction counts, so its scale is not kept. */
export function quantised(embedding: Float32Array): Int8Array {
  const largest = embedding.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1
  return Int8Array.from(embedding, (value) => Math.round((127 * value) / largest))
}

export function dotOf(a: Int8Array, b: Int8Array): number {
  // Four sums, so that the additions need not wait for each other. An embedding's length divides by four.
  let [first, second, third, fourth] = [0, 0, 0, 0]
  for (let at = 0; at < a.length; at += 4) {
    first = (first + Math.imul(a[at] as number, b[at] as number)) | 0
    second = (second + Math.imul(a[at + 1] as number, b[at + 1] as number)) | 0
    third = (third + Math.imul(a[at + 2] as number, b[at + 2] as number)) | 0
    fourth = (fourth + Math.imul(a[at + 3] as number, b[at + 3] as number)) | 0
  }
  return first + second + third + fourth
}

export const lengthOf = (vector: Int8Array): number => Math.sqrt(dotOf(vector, vector)) || 1
