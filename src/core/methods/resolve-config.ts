import catalogue from '../../../models/catalogue.json' with { type: 'json' }
import type { Config, DetectorDefaults, RoleConfig } from '../config/config.ts'
import { selectorOf } from '../config/roles.ts'
import type { ChatRole, PinnedSettings, RoleSettings, Settings } from '../config/settings.ts'
import { CHAT_ROLES, DEFAULT_DETECTOR, EMBEDDED_CHAT_MODEL, hasDefaultDetector } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { agent } from './agent/index.ts'
import { evidence } from './evidence/index.ts'
import { methodOf } from './index.ts'
import { requireOwnOptions } from './options.ts'
import { paper } from './paper/index.ts'
import { planOf } from './plan.ts'
import { getsSecondOpinion, keepsToBenchmark } from './rules.ts'

const HTTP_DETECTOR: DetectorDefaults = { template: '{concept}', threshold: 0.05, fallbackThreshold: 0.005 }

/** Of the catalogue's threshold. A method that ranks its candidates can afford more of them. */
const WIDE_SEARCH = 0.4

function resolveDetector(detector: Settings['detector'], isWide = false): Config['detector'] {
  const detectors = catalogue.filter(({ role }) => role === 'detector')
  const defaults = detector.url ? HTTP_DETECTOR : detectors.find(({ id }) => id === detector.model)?.defaults
  if (defaults) {
    const share = isWide && !detector.url ? WIDE_SEARCH : 1
    return { ...defaults, threshold: Number((share * defaults.threshold).toFixed(4)), ...detector }
  }
  const known = detectors.map(({ id }) => id).join(', ')
  throw new InputError(`detector.model is "${detector.model}", which is none of: ${known}.`, {
    code: 'unknown-detector',
  })
}

function resolveRole(name: ChatRole, role: RoleSettings): RoleConfig {
  const baseUrl = role.baseUrl?.replace(/\/+$/, '') ?? null
  if (baseUrl) {
    if (!role.model)
      throw new InputError(`The ${name} has a server, but no model on it.`, {
        code: 'server-without-model',
        role: name,
      })
    return { ...role, baseUrl, model: role.model }
  }
  if (role.model && role.model !== EMBEDDED_CHAT_MODEL) {
    throw new InputError(`${name}.model is "${role.model}", but the only embedded model is "${EMBEDDED_CHAT_MODEL}".`, {
      code: 'model-without-server',
      role: name,
    })
  }
  return { ...role, baseUrl, model: EMBEDDED_CHAT_MODEL }
}

export function resolveConfig(settings: Settings): Config {
  const captioner = resolveRole('captioner', settings.captioner)
  const reasoner = resolveRole('reasoner', settings.reasoner)
  const selector = resolveRole('selector', selectorOf(settings))
  const { method } = pinned(settings)
  const precision = settings.precision ?? (['auto', 'cpu'].includes(settings.device) ? 'int8' : 'fp32')
  const config = {
    ...settings,
    method,
    precision,
    detector: resolveDetector(settings.detector, methodOf({ method }).searchesWidely),
    filter: { ...settings.filter, benchmark: keepsToBenchmark({ ...settings, method }) },
    captioner,
    reasoner,
    selector,
  }
  requireOwnOptions(config)
  methodOf(config).check?.(config)
  if (getsSecondOpinion(config) && !hasDefaultDetector(config))
    throw new InputError(`confidence.enabled needs the detector ${DEFAULT_DETECTOR}, on which it is calibrated.`)
  const unpriced = planOf(config).servedRoles.find((role) => !config[role].price)
  if (settings.limits.cost !== null && unpriced) {
    throw new InputError(`A cost cap needs the price of the ${unpriced}'s model.`, {
      code: 'price-missing',
      role: unpriced,
    })
  }
  return config
}

/** Where no method is named, the models that are named imply one. */
export function pinned(settings: Settings): PinnedSettings {
  const hasServer = CHAT_ROLES.some((role) => settings[role].baseUrl)
  return { ...settings, method: settings.method ?? (settings.agent.url ? agent : hasServer ? paper : evidence).name }
}
