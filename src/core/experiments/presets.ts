import type { Config } from '../config/config.ts'
import { overlay, valueAt } from '../config/overlay.ts'
import type { Settings, SettingsPatch } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { type Plan, planOf, planOfDraft } from '../methods/plan.ts'
import { pinned } from '../methods/resolve-config.ts'
import { rolesRefusing, type ServerFact } from '../pipeline/server-facts.ts'
import { configFrom, type Setup } from '../runs/layers.ts'
import type { RunRecord } from '../runs/record.ts'
import type { ServerTerms } from '../runs/server-terms.ts'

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
  /** What the run that it starts from must do; anything unless given. */
  needs?(plan: Omit<Plan, 'servedRoles'>): boolean
  /** The method that it exists to switch to. */
  to?: string
  patch?: SettingsPatch
}

const describes = ({ stages }: Pick<Plan, 'stages'>): boolean => stages.includes('describe')

const presets = {
  selectors: {
    title: 'Try other LLMs',
    description: 'One run for each selector, on frozen candidates and descriptions',
    patch: { method: 'paper' },
  },
  'paper-models': {
    title: "The paper's own models",
    description:
      'YOLO-World, with Llama-3.2-11B-Vision (which needs vLLM 0.10.2 or older, or Ollama before 0.30) and DeepSeek-V3-0324',
    patch: { method: 'paper', detector: { model: PAPER_MODELS.detector } },
  },
  'paper-method': {
    title: "The paper's method",
    description: "Its six stages, on this run's models",
    to: 'paper',
  },
  'no-caption': {
    title: 'Concepts without the caption',
    description: 'The reasoner lists nouns from the expression alone',
    needs: ({ sections }) => sections.includes('concepts'),
    patch: { concepts: { useCaption: false } },
  },
  'self-consistency': {
    title: 'Self-consistency',
    description: 'Five sampled descriptions of each candidate, merged into one',
    needs: describes,
    patch: { describe: { samples: 5 } },
  },
  'per-candidate': {
    title: 'Per-candidate selection',
    description: 'The selector judges each candidate by itself',
    needs: ({ sections }) => sections.includes('select'),
    patch: { method: 'paper', select: { form: 'per-candidate' } },
  },
  direct: {
    title: 'Direct-box baseline',
    description: 'The captioner is asked for the box',
    to: 'direct',
  },
  benchmark: {
    title: "A benchmark's rules",
    description: 'Takes every target to be there, and to fill 2.5% of its image or more',
    needs: ({ stages }) => stages.includes('rank'),
    patch: { filter: { benchmark: true } },
  },
  repeats: {
    title: 'Three repeats',
    description: 'This run and two more that share no chat call with it',
    needs: ({ roles }) => roles.length > 0,
  },
  'oracle-query': {
    title: 'Oracle: query',
    description: "Uses the truth: the target's description is the expression",
    needs: describes,
    patch: { oracle: 'query' },
  },
  'oracle-query-plus': {
    title: 'Oracle: query+',
    description: "Uses the truth: the target's description is written from the expression",
    needs: describes,
    patch: { oracle: 'query+' },
  },
  diagnose: {
    title: 'Oracle on the wrong picks',
    description: 'Uses the truth to split them into bad description and bad reasoning',
    needs: describes,
    patch: { oracle: 'query' },
  },
} satisfies Record<string, Preset>

export type PresetName = keyof typeof presets
export const PRESETS: Record<PresetName, Preset> = presets
export const PRESET_NAMES = Object.keys(presets) as [PresetName, ...PresetName[]]

export function appliesTo(name: PresetName, settings: Settings): boolean {
  const { to, needs } = PRESETS[name]
  const source = pinned(settings)
  return to !== source.method && (needs?.(planOfDraft(source)) ?? true)
}

interface Variant extends Setup {
  /** Ends the run's name. */
  suffix: string
}

interface Extras {
  /** The user's own changes, on top of the preset's. */
  patches?: unknown[] | undefined
  selectors?: unknown[] | undefined
  servers?: readonly ServerTerms[]
}

/** The configs of a preset's runs. */
export function variantsOf(
  name: PresetName,
  source: Settings,
  { patches = [], selectors = [], servers = [] }: Extras,
): Variant[] {
  // The method is pinned, since it would otherwise follow the servers that a patch names.
  const own = pinned(source)
  if (!appliesTo(name, own)) throw new InputError(whyNot(name, own.method))
  const { to, patch = {} } = PRESETS[name]
  if ((name === 'selectors') !== selectors.length > 0 || selectors.length > MOST_SELECTORS)
    throw new InputError(
      `The preset "selectors" takes 1 to ${MOST_SELECTORS} selectors, and no other preset takes any.`,
    )
  const patched = (last: unknown = {}, base: unknown = own): Setup =>
    configFrom({ base, reprices: true, method: to, patches: [patch, ...patches, last], servers })

  if (name === 'selectors')
    return selectors
      .map((selector) => patched({ selector }))
      .map((setup) => ({ ...setup, suffix: shortName(setup.config.selector.model) }))
  if (name === 'repeats') {
    const first = patched().settings.repeat
    return Array.from({ length: REPEATS }, (_, index) => ({
      ...patched({ repeat: first + index }),
      suffix: `repeat-${first + index + 1}`,
    }))
  }
  if (name !== 'paper-models') return [{ ...patched(), suffix: name }]
  const asked = patches.reduce(overlay, {})
  if (!valueAt(asked, 'captioner.baseUrl') || !valueAt(asked, 'reasoner.baseUrl'))
    throw new InputError("The paper's models need servers that have them.", { code: 'paper-servers-missing' })
  // A server may know a model by a name of its own.
  const named = (role: 'captioner' | 'reasoner'): object => ({
    model: valueAt(asked, `${role}.model`) ?? PAPER_MODELS[role],
  })
  const { detector, captioner, reasoner, selector, ...rest } = own
  const setup = patched({ captioner: named('captioner'), reasoner: named('reasoner') }, rest)
  const others = new Set(unlikeThePaper(setup.config).map(({ model }) => shortName(model)))
  return [{ ...setup, suffix: others.size > 0 ? [...others].join('-') : name }]
}

const shortName = (model: string): string => model.replace(/^.*\//, '')

/** Servers spell a model in their own ways, such as "llama3.2-vision:11b". An alias that moves, such as "deepseek-chat", proves nothing. */
const PAPER_SPELLINGS = {
  captioner: (model: string) => /llama.?3.?2(?=.*11b)(?=.*vision)/i.test(model),
  reasoner: (model: string) => /deepseek.*v3(?=.*0324)/i.test(model),
}

/** The parts of a config whose model is not the one that the paper used. */
function unlikeThePaper(config: Config): { part: string; model: string; expected: string }[] {
  const { model, url, identity } = config.detector
  const detector = url ? (identity ?? 'http-detector') : model
  const roles = planOf(config).roles.flatMap((part) => {
    const like = part === 'captioner' ? part : 'reasoner'
    return PAPER_SPELLINGS[like](config[part].model)
      ? []
      : [{ part, model: config[part].model, expected: PAPER_MODELS[like] }]
  })
  const expected = PAPER_MODELS.detector
  return [...(detector === expected ? [] : [{ part: 'detector', model: detector, expected }]), ...roles]
}

function whyNot(name: PresetName, method: string): string {
  if (PRESETS[name].to) return `This run uses the ${method} method already.`
  if (name === 'benchmark') return `"benchmark" is for the evidence method, and this run uses the ${method} method.`
  const reason =
    name === 'repeats'
      ? `The ${method} method leaves nothing to chance, so its repeats would be copies`
      : `"${name}" changes one part of the paper's method, and this run uses the ${method} method`
  return `${reason}. Make a run with the preset "paper-method", and start from that.`
}

/** Whether nothing in the config asks a model to sample. */
function isGreedy(config: Config): boolean {
  const plan = planOf(config)
  const draws = describes(plan) && config.describe.samples > 1
  return !draws && plan.roles.every((role) => !config[role].temperature)
}

/** What to know before reading a preset's results. */
export function notesOn(
  name: PresetName,
  source: RunRecord,
  variant: Config,
  facts: readonly ServerFact[] = [],
): string[] {
  if (name === 'selectors' && !describes(source.plan)) {
    return [
      `This run uses the ${source.config.method} method, which has no descriptions or selector to freeze. The new runs use the paper's method, with ${variant.captioner.model} as captioner and ${variant.reasoner.model} for concepts. They share their candidates and descriptions with each other, but not with this run.`,
    ]
  }
  const others = name === 'paper-models' ? unlikeThePaper(variant) : []
  if (others.length > 0) {
    const parts = others.map(({ part, model, expected }) => `the ${part} is ${model}, not ${expected}`)
    return [
      `These are not the paper's own models: ${parts.join('; ')}. The run is named after the models that it uses.`,
    ]
  }
  const refusing = rolesRefusing(facts, 'temperature')
  if (name === 'repeats' && refusing.length > 0)
    return [
      `The server of the ${refusing.join(' and the ')} refuses a temperature, so the repeats are sampled at its own.`,
    ]
  if (name === 'repeats' && isGreedy(variant)) {
    const outcome =
      planOf(variant).servedRoles.length > 0
        ? "the repeats will differ only by the servers' own noise, if at all"
        : 'the embedded model will give the same answers every time'
    return [`Every temperature is 0, so ${outcome}. Set a temperature to measure the spread of sampling.`]
  }
  return []
}
