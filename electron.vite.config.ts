import { globSync } from 'node:fs'
import { parse } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const workers = globSync('src/engine/**/*.worker.ts').map((file) => [parse(file).name, file])

// Pages live at nested routes, where electron-vite's relative asset paths would miss.
const absoluteAssets = { name: 'absolute-assets', enforce: 'post' as const, config: () => ({ base: '/' }) }

export default defineConfig({
  main: {
    build: {
      rollupOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/cli/index.ts', ...Object.fromEntries(workers) },
      },
    },
  },
  // A sandboxed preload cannot be an ES module.
  preload: { build: { rollupOptions: { output: { format: 'cjs', entryFileNames: 'index.cjs' } } } },
  // Inlined assets would need data: sources in the content policy.
  renderer: {
    plugins: [react(), absoluteAssets],
    build: { minify: true, assetsInlineLimit: 0, chunkSizeWarningLimit: 2000 },
  },
})
