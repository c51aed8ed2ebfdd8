import { execSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { installedPath } from '../../src/engine/installation.ts'
import { BILINEAR } from '../../src/engine/models/vision/pixels/kernels.ts'
import { resample, resampleFinely } from '../../src/engine/models/vision/pixels/resample.ts'
import { scratchFolder } from '../support/scratch.ts'
import { expectNear } from './support.ts'

test('the committed WebAssembly is what its source compiles to', () => {
  const fresh = join(scratchFolder(), 'kernels.wasm')
  execSync(`npm run -s kernels -- --outFile "${fresh}"`, { cwd: installedPath() })
  expect(readFileSync(fresh)).toEqual(readFileSync(installedPath('resources', 'kernels.wasm')))
})

test('between any two sizes, the kernel resizes as plain arithmetic does, but for its two roundings', () => {
  const size = fc.record({ width: fc.integer({ min: 1, max: 19 }), height: fc.integer({ min: 1, max: 19 }) })
  const bytes = (length) => fc.uint8Array({ minLength: length, maxLength: length })
  const image = size.chain((from) => bytes(from.width * from.height * 3).map((data) => ({ ...from, data })))
  fc.assert(
    fc.property(image, size, (source, to) => {
      expectNear([...resample(source, to, BILINEAR).data], [...resampleFinely(source, to, BILINEAR).data], 1.01)
    }),
    { seed: 7 },
  )
})
