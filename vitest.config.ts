import { defineConfig } from 'vitest/config'

export default defineConfig({
  // The limits only catch hangs: real weights download on first use, and run on small machines.
  test: { include: ['test/**/*.test.ts'], testTimeout: 600_000, hookTimeout: 1_800_000 },
})
