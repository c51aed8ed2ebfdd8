import { readdirSync } from 'node:fs'
import { parse } from 'node:path'
import react from '@vitejs/plugin-react'
import { defineConfig } from 'electron-vite'

const children = readdirSync('src/engine/children').map((file) => [parse(file).name, `src/engine/children/${file}`])

// Pages live at nested routes, where electron-vite's relative asset paths would miss.
const absoluteAssets = { name: 'absolute-assets', enforce: 'post' as const, config: () => ({ base: '/' }) }

export default defineConfig({
  main: {
    build: {
      rollupOptions: {
        input: { index: 'src/main/index.ts', cli: 'src/cli/index.ts', ...Object.fromEntries(children) },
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
