import type { ChatRole, Prompts, RoleSettings, Settings } from './settings.ts'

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

/** What a reader may rely on in a stored config, whichever version stored it. It holds the rest as it was then. */
export type RecordedConfig = Pick<
  Config,
  'method' | 'oracle' | 'repeat' | 'limits' | 'detector' | 'filter' | 'agent' | ChatRole
> & { prompts: Partial<Prompts> }

export interface DetectorDefaults {
  template: string
  threshold: number
  fallbackThreshold: number
}
