import type { Settings, SettingsPatch } from '../config/settings.ts'
import { DEFAULT_SETTINGS } from '../methods/schema.ts'

export const DEMO_DATASET = 'groundscope-demo'

/** Describing takes most of the time, so the demo describes three candidates in place of ten. */
const PRIMARY = 3

export const DEMO_CONFIGS: SettingsPatch[] = [{ method: 'evidence' }, { method: 'paper', filter: { primary: PRIMARY } }]

/** For a demo run's config that goes on to real data. */
export function withoutDemoShortcuts(settings: Settings): Settings {
  if (settings.filter.primary !== PRIMARY) return settings
  return { ...settings, filter: { ...settings.filter, primary: DEFAULT_SETTINGS.filter.primary } }
}
