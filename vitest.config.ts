import { availableParallelism } from 'node:os'
import { join } from 'node:path'
import { defineConfig } from 'vitest/config'

/** The slow checks on real weights, which `npm run test:weights` runs. */
const SLOW = [
  'vision/owlvit',
  'vision/siglip2',
  'vision/smolvlm',
  'vision/sam',
  'vision/exports',
  'runs/slow-models',
  'annotate/sam',
].map((name) => `test/${name}.test.ts`)

export default defineConfig({
  // The limits only catch hangs: real weights download on first use, and run on small machines.
  test: {
    projects: [
      { extends: true, test: { name: 'quick', include: ['test/**/*.test.ts'], exclude: SLOW } },
      { extends: true, test: { name: 'weights', include: SLOW } },
    ],
    // Much of a test's time is waiting for a worker or a server, so there are more of them than cores.
    maxWorkers: availableParallelism() + 1,
    testTimeout: 600_000,
    hookTimeout: 1_800_000,
    // Tests start many children from source; this spares each the stripping of its types.
    env: { NODE_COMPILE_CACHE: join(import.meta.dirname, 'node_modules', '.cache', 'node') },
  },
})
