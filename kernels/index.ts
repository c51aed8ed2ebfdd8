// AssemblyScript, for the few loops that need SIMD. `npm run kernels` compiles it to resources/kernels.wasm.
export { attendDeformably } from './deformable'
export { resampleAxis } from './resample'
