import { InputError } from '../errors.ts'
import { isRecord } from '../is-record.ts'
import { changesIn, EDITIONS, editionsIn } from './editions.ts'
import { overlay } from './overlay.ts'
import { CHAT_ROLES, type ChatRole, parseSettings, type RoleSettings, type Settings } from './settings.ts'

export function sameServer(a: string | null | undefined, b: string | null | undefined): boolean {
  return (a ?? '').replace(/\/+$/, '') === (b ?? '').replace(/\/+$/, '')
}

export function isAddress(identity: string): boolean {
  return /^https?:\/\//.test(identity)
}

/** What a role hands on to `next`. A key, an identity, vendor fields and a concurrency stay with their server, and a price with its model. */
export function inheritable(role: RoleSettings, next: { baseUrl?: unknown; model?: unknown }): RoleSettings {
  const { price, ...unpriced } = role
  if (next.baseUrl === undefined || sameServer(role.baseUrl, `${next.baseUrl ?? ''}`)) {
    return next.model === undefined || next.model === role.model ? role : unpriced
  }
  const { apiKeyEnv, identity, parameters, model, ...portable } = unpriced
  if (role.baseUrl) delete portable.concurrency
  return next.baseUrl === null || !role.baseUrl || model === undefined ? portable : { ...portable, model }
}

function applyPatch(base: Settings, patch: unknown): Settings {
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
  const editions = editionsIn(patch)
  const edition = EDITIONS.find((known) => known === editions.evidence?.edition)
  const isMoved = edition !== undefined && edition !== base.evidence.edition
  const evidence = isMoved ? changesIn(base.evidence, edition) : base.evidence
  return parseSettings(overlay({ ...start, evidence }, overlay(editions, patch)))
}

/** Lays patches over settings, one after another, and checks the outcome. */
export function patchSettings(base: Settings | null, ...patches: unknown[]): Settings {
  return patches.reduce<Settings>(applyPatch, base ?? parseSettings({}))
}
