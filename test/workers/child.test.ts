import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { text } from 'node:stream/consumers'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { fromWire, toWire } from '../../src/engine/workers/wire.ts'
import { scratchFolder } from '../support/scratch.ts'

const acrossJson = (value) => fromWire(JSON.parse(JSON.stringify(toWire(value))))

test('what workers send survives the JSON channel', () => {
  const value = {
    missing: undefined,
    numbers: [Number.NaN, Number.NEGATIVE_INFINITY, 0.1, 2 ** 40],
    facet: new Map([['constructor', 2]]),
    rows: new Float64Array([1.5, 2, 3]).subarray(1),
    jpeg: new Uint8Array([255, 216]),
    named: JSON.parse('{"__proto__": 1, "toJSON": 2}'),
  }
  expect(acrossJson(value)).toEqual(value)
  fc.assert(
    fc.property(fc.json(), (json) => JSON.stringify(acrossJson(JSON.parse(json))) === JSON.stringify(JSON.parse(json))),
    { seed: 1 },
  )
})

test('a worker that is busy dies with its killed parent', async () => {
  const source = (name) => JSON.stringify(new URL(`../../src/engine/workers/${name}.ts`, import.meta.url).href)
  const folder = scratchFolder()
  writeFileSync(
    join(folder, 'child.mjs'),
    `import { writeSync } from 'node:fs'
     import { serve } from ${source('serve')}
     serve({ spin() {
       writeSync(2, 'busy')
       for (const end = Date.now() + 30_000; Date.now() < end; );
       writeSync(1, 'outlived its parent')
     } })`,
  )
  writeFileSync(
    join(folder, 'parent.mjs'),
    `import { fork } from 'node:child_process'
     import { toWire } from ${source('wire')}
     fork('child.mjs').send(toWire({ id: 0, operation: 'spin' }))`,
  )
  const parent = spawn(process.execPath, ['--experimental-strip-types', '--no-warnings', 'parent.mjs'], { cwd: folder })
  expect(String(await once(parent.stderr, 'data'))).toBe('busy')
  parent.kill('SIGKILL')
  // The stream ends when the child, which shares it, is gone.
  expect(await text(parent.stdout)).toBe('')
})
