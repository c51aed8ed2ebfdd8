import { patchSettings } from '../config/patch-settings.ts'
import type { Settings } from '../config/settings.ts'
import { resolveConfig } from './resolve-config.ts'

/**
 * The settings for a picture of one's own, where the target is often small and may be absent. The patches win, and a
 * config that keeps to a benchmark's rules is left as it is.
 */
export function forOwnPicture(...patches: unknown[]): Settings {
  const plain = patchSettings(null, ...patches)
  if (resolveConfig(plain).filter.benchmark) return plain
  const wary = { evidence: { abstain: true, smallLead: 0.5 }, select: { inviteRejection: true } }
  return patchSettings(null, wary, ...patches)
}
