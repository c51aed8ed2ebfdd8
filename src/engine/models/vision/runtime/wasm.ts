import { readFileSync } from 'node:fs'
import { installedPath } from '../../../installation.ts'

type Name = 'resampleAxis' | 'attendDeformably'
type Kernels = Record<Name, (...values: number[]) => void> & {
  memory: { buffer: ArrayBuffer; grow(pages: number): void }
}

// TypeScript knows it only as a part of the DOM.
declare const WebAssembly: {
  Module: new (bytes: Uint8Array) => object
  Instance: new (module: object) => { exports: Kernels }
}

const PAGE = 65_536
const compiled = new WebAssembly.Module(readFileSync(installedPath('resources', 'kernels.wasm')))
const kernels = new WebAssembly.Instance(compiled).exports

/** Calls a function of `kernels/` with the addresses of the inputs and of the output, and then the sizes. */
export function runKernel(name: Name, inputs: ArrayBufferView[], outputBytes: number, sizes: number[]): ArrayBuffer {
  const { memory } = kernels
  // The first page is the kernel's own. Each array starts a page, and has spare bytes after it.
  let end = PAGE
  function reserve(bytes: number): number {
    const start = end
    end += Math.ceil((bytes + 64) / PAGE) * PAGE
    memory.grow(Math.max(0, end - memory.buffer.byteLength) / PAGE)
    return start
  }
  const addresses = inputs.map(({ buffer, byteOffset, byteLength }) => {
    const address = reserve(byteLength)
    new Uint8Array(memory.buffer).set(new Uint8Array(buffer, byteOffset, byteLength), address)
    return address
  })
  const output = reserve(outputBytes)
  kernels[name](...addresses, output, ...sizes)
  return memory.buffer.slice(output, output + outputBytes)
}
