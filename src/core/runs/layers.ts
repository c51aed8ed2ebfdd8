import type { Config } from '../config/config.ts'
import type { Settings, SettingsPatch } from '../config/settings.ts'
import { switchTo } from '../methods/options.ts'
import { resolveConfig } from '../methods/resolve-config.ts'
import { requireRunnable } from '../methods/runnable.ts'
import { parseSettings } from '../methods/schema.ts'
import { type Move, withMovedServers } from './moved.ts'
import { applyPatch } from './patch.ts'
import { type RunRecord, recordOf } from './record.ts'
import { type ServerTerms, withSavedTerms } from './server-terms.ts'

/** What makes a config, in the order in which it applies. */
export interface Layers {
  /** A whole config; the defaults unless given. A stored one comes through `carriedOver`. */
  base?: unknown
  /** The base is an earlier run's, so a price that has been saved since replaces its own. */
  reprices?: boolean
  /** Switches to this method, and turns off what that does not take. */
  method?: string | undefined
  moves?: readonly Move[] | undefined
  /** Unless the config keeps to a benchmark's rules, it is made for targets that may be small or absent. */
  isForOwnImage?: boolean
  /** Parts of a config, from a preset, a file, `--set` or a form's fields. */
  patches?: readonly unknown[] | undefined
  /** The saved servers, whose price and concurrency fill in for a role that has none. */
  servers?: readonly ServerTerms[]
}

export interface Setup {
  /** What was asked for, which later runs start from. */
  settings: Settings
  /** What runs. */
  config: Config
  record: RunRecord
}

const WARY: SettingsPatch = { evidence: { abstain: true, smallLead: 0.5 }, select: { inviteRejection: true } }

/** The one way to a config, for the command line, the API and the forms. Throws what the user must mend. */
export function configFrom({ isForOwnImage, ...layers }: Layers = {}): Setup {
  const { base = {}, reprices, method, moves = [], patches = [], servers = [] } = layers
  let settings = parseSettings(base)
  if (reprices) settings = withSavedTerms(settings, servers, { reprices })
  if (method) settings = switchTo(settings, method)
  if (moves.length > 0) settings = withMovedServers(settings, moves)
  settings = withSavedTerms(patches.reduce<Settings>(applyPatch, settings), servers)
  const config = resolveConfig(settings)
  if (isForOwnImage && !config.filter.benchmark) return configFrom({ ...layers, patches: [WARY, ...patches] })
  requireRunnable(config)
  return { settings, config, record: recordOf(config) }
}
