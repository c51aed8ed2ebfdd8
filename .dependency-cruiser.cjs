const only = (layer, allowed) => ({
  name: `${layer}-imports`,
  severity: 'error',
  from: { path: `^src/${layer}/` },
  to: { path: '^src/', pathNot: `^src/(${[layer, ...allowed].join('|')})/` },
})

/** Each imports only from those after it. */
const ENGINE = 'api exports analysis browse review runs datasets models jobs workers store'.split(' ')

module.exports = {
  forbidden: [
    { name: 'no-cycles', severity: 'error', from: {}, to: { circular: true } },
    ...ENGINE.slice(1).map((folder, index) => ({
      name: `engine-${folder}-imports`,
      severity: 'error',
      from: { path: `^src/engine/${folder}/` },
      to: { path: `^src/engine/(${ENGINE.slice(0, index + 1).join('|')})/` },
    })),
    {
      name: 'engine-folder-is-listed',
      severity: 'error',
      from: {},
      to: { path: `^src/engine/(?!(${ENGINE.join('|')})/)[^/]+/` },
    },
    {
      name: 'sqlite-only-in-store',
      severity: 'error',
      from: { pathNot: '^src/engine/store/' },
      to: { path: 'node_modules/better-sqlite3/' },
    },
    {
      name: 'migrations-call-no-live-code',
      severity: 'error',
      from: { path: '^src/engine/store/migrations/' },
      to: { path: '^src/', pathNot: '^src/engine/store/migrations/' },
    },
    { name: 'no-folder-cycles', severity: 'error', scope: 'folder', from: {}, to: { circular: true } },
    only('core', []),
    only('contract', ['core']),
    only('charts', ['contract', 'core']),
    only('engine', ['charts', 'contract', 'core']),
    only('renderer', ['charts', 'contract', 'core']),
    only('preload', ['contract']),
    only('cli', ['engine', 'charts', 'contract', 'core']),
    only('main', ['engine', 'contract', 'core']),
    {
      name: 'no-node-in-portable-code',
      severity: 'error',
      from: { path: '^src/(core|contract|charts|renderer)/' },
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
  ],
  options: {
    tsPreCompilationDeps: true,
    doNotFollow: { path: 'node_modules' },
    enhancedResolveOptions: { exportsFields: ['exports'], conditionNames: ['import', 'node', 'default'] },
  },
}
