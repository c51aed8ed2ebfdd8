import { overlay } from '../config/overlay.ts'
import { inheritable, isAddress } from '../config/roles.ts'
import { CHAT_ROLES, type ChatRole, type Settings } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { isRecord } from '../is-record.ts'
import { parseSettings } from '../methods/schema.ts'

/** Lays a patch over settings and checks the outcome. What belongs to a server stays behind when the patch names another. */
export function applyPatch(base: Settings, patch: unknown): Settings {
  if (!isRecord(patch)) throw new InputError('The config is not valid. It must be a JSON object.')
  const patchOf = (role: ChatRole): Record<string, unknown> => (isRecord(patch[role]) ? patch[role] : {})
  const start = { ...base }
  for (const role of CHAT_ROLES) start[role] = inheritable(base[role], patchOf(role))
  // An identity belongs to its address.
  if (base.agent.url && isRecord(patch.agent) && (patch.agent.url ?? base.agent.url) !== base.agent.url)
    start.agent = { ...base.agent, identity: undefined }
  const { url, identity = '' } = base.detector
  if (isAddress(identity) && isRecord(patch.detector) && (patch.detector.url ?? url) !== url)
    start.detector = { ...base.detector, identity: undefined }
  if (base.selector.baseUrl === undefined) {
    // Such a selector is on the reasoner's server, and moves when either of them does.
    const next = { baseUrl: patchOf('reasoner').baseUrl, ...patchOf('selector') }
    const { baseUrl, ...kept } = inheritable({ ...base.selector, baseUrl: base.reasoner.baseUrl }, next)
    start.selector = kept
  }
  return parseSettings(overlay(start, patch))
}
