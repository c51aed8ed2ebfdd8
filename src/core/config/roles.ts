import type { RoleSettings, Settings } from './settings.ts'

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

/** The selector inherits from the reasoner field by field. */
export function selectorOf({ reasoner, selector }: Pick<Settings, 'reasoner' | 'selector'>): RoleSettings {
  return { ...inheritable(reasoner, selector), ...selector }
}
