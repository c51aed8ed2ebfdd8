import type { ChatRole, RoleSettings, Settings } from './settings.ts'

export type RoleConfig = Omit<RoleSettings, 'baseUrl' | 'model'> & {
  /** Null for the embedded model. */
  baseUrl: string | null
  model: string
}

/** Settings with nothing left open. */
export type Config = Omit<Settings, 'method' | 'detector' | 'filter' | ChatRole> &
  Record<ChatRole, RoleConfig> & {
    method: string
    detector: Settings['detector'] & DetectorDefaults
    filter: Settings['filter'] & { benchmark: boolean }
  }

export interface DetectorDefaults {
  template: string
  threshold: number
  fallbackThreshold: number
}
