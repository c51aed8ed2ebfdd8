import { InputError } from '../errors.ts'
import { type Config, resolveConfig, rolesInUse, WITHOUT_PAPER_OPTIONS } from './config.ts'
import { patchSettings } from './patch-settings.ts'
import type { RoleSettings, Settings, SettingsPatch } from './settings.ts'

export const PAPER_MODELS = {
  detector: 'yolo-world-v2-s',
  captioner: 'meta-llama/Llama-3.2-11B-Vision-Instruct',
  reasoner: 'deepseek-ai/DeepSeek-V3-0324',
}

/** With the run that they start from, as many as a comparison takes. */
export const MOST_SELECTORS = 5
const REPEATS = 3

interface Preset {
  title: string
  description: string
  /** The methods of the runs that it can start from; any unless given. */
  from?: readonly Config['method'][]
  patch?: SettingsPatch
}

const PAPER = ['paper'] as const

const presets = {
  selectors: {
    title: 'Try other LLMs',
    description: 'One run for each selector, on frozen candidates and descriptions',
    patch: { method: 'paper' },
  },
  'paper-models': {
    title: "The paper's own models",
    description: 'YOLO-World, with Llama-3.2-11B-Vision and DeepSeek-V3-0324 on your servers',
    patch: { method: 'paper', detector: { model: PAPER_MODELS.detector } },
  },
  'paper-method': {
    title: "The paper's method",
    description: "Its six stages, on this run's models",
    from: ['evidence', 'direct'],
    patch: { method: 'paper' },
  },
  'no-caption': {
    title: 'Concepts without the caption',
    description: 'The reasoner lists nouns from the query alone',
    from: PAPER,
    patch: { concepts: { useCaption: false } },
  },
  'self-consistency': {
    title: 'Self-consistency',
    description: 'Five sampled descriptions of each candidate, merged into one',
    from: PAPER,
    patch: { describe: { samples: 5 } },
  },
  'per-candidate': {
    title: 'Per-candidate selection',
    description: 'The selector judges each candidate by itself',
    from: PAPER,
    patch: { select: { form: 'per-candidate' } },
  },
  direct: {
    title: 'Direct-box baseline',
    description: 'The captioner is asked for the box',
    from: ['paper', 'evidence'],
    patch: { method: 'direct', ...WITHOUT_PAPER_OPTIONS },
  },
  repeats: {
    title: 'Three repeats',
    description: 'This run and two more that share no chat call with it',
    from: ['paper', 'direct'],
  },
  'oracle-query': {
    title: 'Oracle: query',
    description: "Uses the truth: the target's description is the query",
    from: PAPER,
    patch: { oracle: 'query' },
  },
  'oracle-query-plus': {
    title: 'Oracle: query+',
    description: "Uses the truth: the target's description is written from the query",
    from: PAPER,
    patch: { oracle: 'query+' },
  },
  diagnose: {
    title: 'Oracle on the wrong picks',
    description: 'Uses the truth to split them into bad description and bad reasoning',
    from: PAPER,
    patch: { oracle: 'query' },
  },
} satisfies Record<string, Preset>

export type PresetName = keyof typeof presets
export const PRESETS: Record<PresetName, Preset> = presets
export const PRESET_NAMES = Object.keys(presets) as [PresetName, ...PresetName[]]

export function appliesTo(name: PresetName, method: Config['method']): boolean {
  return PRESETS[name].from?.includes(method) ?? true
}

interface Variant {
  /** Ends the run's name. */
  suffix: string
  settings: Settings
}

interface Extras {
  /** The user's own changes, on top of the preset's. */
  patches?: unknown[] | undefined
  selectors?: unknown[] | undefined
}

/** The configs of a preset's runs. */
export function variantsOf(name: PresetName, source: Settings, { patches = [], selectors = [] }: Extras): Variant[] {
  const { method } = resolveConfig(source)
  if (!appliesTo(name, method)) throw new InputError(whyNot(name, method))
  if ((name === 'selectors') !== selectors.length > 0 || selectors.length > MOST_SELECTORS)
    throw new InputError(
      `The preset "selectors" takes 1 to ${MOST_SELECTORS} selectors, and no other preset takes any.`,
    )
  // The method is pinned, since it would otherwise follow the servers that a patch names.
  const patched = (base: Settings, own: unknown = {}): Settings =>
    patchSettings(base, { method }, PRESETS[name].patch ?? {}, ...patches, own)

  if (name === 'selectors') {
    if (source.select.form === 'marks')
      throw new InputError('In this run the captioner picks among numbered marks, so it has no selector to replace.')
    return selectors.map((selector) => {
      const settings = patched(source, { selector })
      return { suffix: resolveConfig(settings).selector.model.replace(/^.*\//, ''), settings }
    })
  }
  if (name === 'repeats') {
    const first = patched(source).repeat
    return Array.from({ length: REPEATS }, (_, index) => ({
      suffix: `repeat-${first + index + 1}`,
      settings: patched(source, { repeat: first + index }),
    }))
  }
  if (name !== 'paper-models') return [{ suffix: name, settings: patched(source) }]
  const { detector, captioner, reasoner, selector, ...rest } = source
  const served = patched(patchSettings(null, rest))
  if (!served.captioner.baseUrl || !served.reasoner.baseUrl)
    throw new InputError("Name the servers that have the paper's models: set captioner.baseUrl and reasoner.baseUrl.")
  // A server may know a model by a name of its own.
  const named = (role: 'captioner' | 'reasoner'): RoleSettings => ({ model: PAPER_MODELS[role], ...served[role] })
  return [{ suffix: name, settings: { ...served, captioner: named('captioner'), reasoner: named('reasoner') } }]
}

function whyNot(name: PresetName, method: Config['method']): string {
  if (name === 'paper-method' || name === 'direct') return `This run uses the ${method} method already.`
  const reason =
    name === 'repeats'
      ? 'The evidence method leaves nothing to chance, so its repeats would be copies'
      : `"${name}" changes one part of the paper's method, and this run uses the ${method} method`
  return `${reason}. Make a run with the preset "paper-method", and start from that.`
}

/** Whether nothing in the config asks a model to sample. */
export function isGreedy(config: Config): boolean {
  const draws = config.method === 'paper' && config.describe.samples > 1
  return !draws && rolesInUse(config).every((role) => !config[role].temperature)
}

/** What to know before reading a preset's results. */
export function notesOn(name: PresetName, source: Config, variant: Config): string[] {
  if (name === 'selectors' && source.method !== 'paper') {
    return [
      `This run uses the ${source.method} method, which has no descriptions or selector to freeze. The new runs use the paper's method, with ${variant.captioner.model} as captioner and ${variant.reasoner.model} for concepts. They share their candidates and descriptions with each other, but not with this run.`,
    ]
  }
  if (name === 'repeats' && isGreedy(variant)) {
    const outcome = rolesInUse(variant).some((role) => variant[role].baseUrl)
      ? "the repeats will differ only by the servers' own noise, if at all"
      : 'the embedded model will give the same answers every time'
    return [`Every temperature is 0, so ${outcome}. Set a temperature to measure the spread of sampling.`]
  }
  return []
}
