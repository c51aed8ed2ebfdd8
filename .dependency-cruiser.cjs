const only = (layer, allowed) => ({
  name: `${layer}-imports`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
})

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    only('core', []),
    only('contract', ['core']),
    only('engine', ['contract', 'core']),
    only('renderer', ['contract', 'core']),
    only('preload', ['contract']),
    only('cli', ['engine', 'contract', 'core']),
    only('main', ['engine', 'contract', 'core']),
    {
      name: 'no-node-in-portable-code',
      severity: 'error',
      from: { path: '^src/(core|contract|renderer)/' },
      to: { dependencyTypes: ['core'] },
    },
    {
      name: 'core-is-pure',
      severity: 'error',
      from: { path: '^src/core/' },
      to: { path: 'node_modules/', pathNot: 'node_modules/zod/' },
    },
    {
      name: 'electron-only-in-its-hosts',
      severity: 'error',
      from: { pathNot: '^src/(main|preload)/' },
      to: { path: 'node_modules/electron/' },
    },
    {
      // Both crash Electron's processes, so only children on stock Node may load them.
      name: 'native-vision-only-in-children',
      severity: 'error',
      from: { path: '^src/(main|cli)/' },
      to: { path: 'node_modules/(sharp|onnxruntime-node)/', reachable: true },
    },
  ],
  options: {
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}
