import catalogue from '../../../models/catalogue.json' with { type: 'json' }
import { InputError } from '../errors.ts'
import { inheritable } from './patch-settings.ts'
import { MOST_MARKS } from './ports.ts'
import {
  CHAT_ROLES,
  type ChatRole,
  DEFAULT_DETECTOR,
  EMBEDDED_CHAT_MODEL,
  type RoleSettings,
  type Settings,
  type SettingsPatch,
} from './settings.ts'
import type { Trace } from './trace.ts'

export type RoleConfig = Omit<RoleSettings, 'baseUrl' | 'model'> & {
  /** Null for the embedded model. */
  baseUrl: string | null
  model: string
}

/** Settings with nothing left open. */
export type Config = Omit<Settings, 'method' | 'detector' | ChatRole> &
  Record<ChatRole, RoleConfig> & { method: Trace['method']; detector: Settings['detector'] & DetectorDefaults }

interface DetectorDefaults {
  template: string
  threshold: number
  fallbackThreshold: number
}

const HTTP_DETECTOR: DetectorDefaults = { template: '{concept}', threshold: 0.05, fallbackThreshold: 0.005 }

function resolveDetector(detector: Settings['detector']): Config['detector'] {
  const detectors = catalogue.filter(({ role }) => role === 'detector')
  const defaults = detector.url ? HTTP_DETECTOR : detectors.find(({ id }) => id === detector.model)?.defaults
  if (defaults) return { ...defaults, ...detector }
  const known = detectors.map(({ id }) => id).join(', ')
  throw new InputError(
    `detector.model is "${detector.model}", which is none of: ${known}. For another, set detector.url.`,
  )
}

function resolveRole(name: ChatRole, role: RoleSettings): RoleConfig {
  const baseUrl = role.baseUrl?.replace(/\/+$/, '') ?? null
  if (baseUrl) {
    if (!role.model) throw new InputError(`${name}.baseUrl is set, so ${name}.model must name a model on that server.`)
    return { ...role, baseUrl, model: role.model }
  }
  if (role.model && role.model !== EMBEDDED_CHAT_MODEL) {
    throw new InputError(
      `${name}.model is "${role.model}", but the only embedded model is "${EMBEDDED_CHAT_MODEL}". Set ${name}.baseUrl to the server that has it.`,
    )
  }
  return { ...role, baseUrl, model: EMBEDDED_CHAT_MODEL }
}

/** Turns off what only the paper's method has. */
export const WITHOUT_PAPER_OPTIONS = {
  oracle: null,
  describe: { attentive: false },
  select: { form: 'single', generalised: false, evidence: false },
} satisfies SettingsPatch

/** Refuses a key that the method would pass over in silence. */
function requireFit({ oracle, select, describe, filter }: Settings, method: Config['method']): void {
  const firstOf = (keys: Record<string, unknown>): string | undefined => Object.keys(keys).find((key) => keys[key])
  const ofDescriptions = { oracle, 'describe.attentive': describe.attentive }
  const ofPaper = firstOf({
    ...ofDescriptions,
    'select.generalised': select.generalised,
    'select.evidence': select.evidence,
    'select.form=marks': select.form === 'marks',
  })
  if (ofPaper && method !== 'paper') throw new InputError(`${ofPaper} needs method=paper, and the method is ${method}.`)
  if (select.form !== 'marks') return
  const idle = firstOf({ ...ofDescriptions, 'describe.samples': describe.samples > 1 })
  if (idle) throw new InputError(`${idle} changes descriptions, and select.form=marks makes none.`)
  if (filter.primary > MOST_MARKS)
    throw new InputError(
      `select.form=marks numbers at most ${MOST_MARKS} boxes, and filter.primary is ${filter.primary}.`,
    )
}

export function resolveConfig(settings: Settings): Config {
  const captioner = resolveRole('captioner', settings.captioner)
  const reasoner = resolveRole('reasoner', settings.reasoner)
  const selector = resolveRole('selector', {
    ...inheritable(settings.reasoner, settings.selector),
    ...settings.selector,
  })
  const method =
    settings.method ?? ([captioner, reasoner, selector].some((role) => role.baseUrl) ? 'paper' : 'evidence')
  requireFit(settings, method)
  const precision = settings.precision ?? (['auto', 'cpu'].includes(settings.device) ? 'int8' : 'fp32')
  const config = {
    ...settings,
    method,
    precision,
    detector: resolveDetector(settings.detector),
    captioner,
    reasoner,
    selector,
  }
  const unpriced = rolesInUse(config).find((role) => config[role].baseUrl && !config[role].price)
  if (settings.limits.cost !== null && unpriced) {
    throw new InputError(
      `limits.cost needs ${unpriced}.price, such as {"input": 0.3, "output": 1.2} per million tokens.`,
    )
  }
  return config
}

/** The chat roles that the method asks. The evidence method's check always uses the embedded model. */
export function rolesInUse(config: Config): readonly ChatRole[] {
  const paper = CHAT_ROLES.filter((role) => role !== 'selector' || config.select.form !== 'marks')
  return { paper, direct: ['captioner'] as const, evidence: [] }[config.method]
}

export function weighsEvidence({ method, select }: Config): boolean {
  return method === 'evidence' || select.evidence
}

/** What a reader must know before trusting a result made with this config. */
export function warningsOf(config: Config): string[] {
  const embedded = rolesInUse(config).filter((role) => !config[role].baseUrl)
  const warnings: string[] = []
  if (config.oracle)
    warnings.push(`Oracle (${config.oracle}): this uses the true box, so it is a diagnosis and not a result.`)
  if (weighsEvidence(config) && (config.detector.url || config.detector.model !== DEFAULT_DETECTOR)) {
    warnings.push(
      "The evidence method's default weights suit OWL-ViT's scores. Another detector needs its own evidence.weights.",
    )
  }
  if (embedded.length > 0) {
    const task = config.method === 'paper' ? "the paper's method" : 'giving boxes directly'
    warnings.push(
      `The embedded model (here the ${embedded.join(', ')}) is too small for ${task}, so expect poor results. Connect a real LLM: add a server under Settings, or set baseUrl and model for each role in the config.`,
    )
  }
  return warnings
}

/** The part of a config that decides results: no keys, limits or timeouts, and no address where an identity stands for it. */
export function decisiveConfig(config: Config): Record<string, unknown> {
  const { limits, device, detector, ...rest } = config
  const roles = CHAT_ROLES.map((name) => {
    const { apiKeyEnv, concurrency, timeoutSeconds, retries, price, baseUrl, ...role } = config[name]
    return [name, role.identity ? role : { ...role, baseUrl }]
  })
  const { url, concurrency, timeoutSeconds, retries, ...unaddressed } = detector
  return { ...rest, ...Object.fromEntries(roles), detector: detector.identity ? unaddressed : { ...unaddressed, url } }
}
