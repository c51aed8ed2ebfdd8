// What a process really loads: here imports of types do not count.
const { options } = require('./.dependency-cruiser.cjs')

module.exports = {
  forbidden: [
    {
      // Both crash Electron's processes, so only workers on stock Node may load them.
      name: 'native-vision-only-in-workers',
      severity: 'error',
      from: { path: '^src/(main|cli)/' },
      to: { path: 'node_modules/(sharp|onnxruntime-node)/', reachable: true },
    },
  ],
  options: { ...options, tsPreCompilationDeps: false },
}
