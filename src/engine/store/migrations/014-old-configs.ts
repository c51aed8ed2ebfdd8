// What the configs of formats 1 to 13 meant, frozen as that code had it. Bundles of version 1 hold such configs too.

// biome-ignore lint/suspicious/noExplicitAny: the types of that time are gone, and today's must not be used here
type Old = Record<string, any>

const MODELS: Record<string, string[]> = {
  'owlvit-base-patch32': [
    'detector',
    'OWL-ViT B/32',
    "CLIP's image and text pairs, then detection data that includes COCO",
    'yes',
    'no',
  ],
  'yolo-world-v2-s': [
    'detector',
    'YOLO-World v2 S',
    'Objects365, GQA without its COCO pictures, Flickr30k',
    'no',
    'no',
  ],
  'yolo-world-v2-xl': [
    'detector',
    'YOLO-World v2 XL',
    'Objects365, GoldG without its COCO pictures, CC3M-Lite',
    'no',
    'no',
  ],
  'owlv2-base-patch16-ensemble': [
    'detector',
    'OWLv2 B/16 ensemble',
    "Self-training on web pictures, then LVIS, whose pictures are COCO's",
    'yes',
    'no',
  ],
  'grounding-dino-tiny': [
    'detector',
    'Grounding DINO tiny',
    'Objects365, GoldG, Cap4M; COCO is not listed',
    'no',
    'no',
  ],
  'siglip2-base-patch16-224': [
    'matcher',
    'SigLIP 2 B/16',
    'The image and text pairs of WebLI, with captions of regions that models made',
    'unknown',
    'no',
  ],
  'siglip-base-patch16-224': ['matcher', 'SigLIP B/16', 'The English image and text pairs of WebLI', 'unknown', 'no'],
  'smolvlm-256m-instruct': [
    'chat',
    'SmolVLM 256M Instruct',
    'A mix of public vision and language sets that includes COCO pictures',
    'yes',
    'unknown',
  ],
  'sam-vit-base': ['segmenter', 'SAM ViT-B', 'SA-1B', 'no', 'no'],
}

const DETECTORS: Record<string, [template: string, threshold: number, fallbackThreshold: number]> = {
  'owlvit-base-patch32': ['a photo of a {concept}', 0.05, 0.005],
  'yolo-world-v2-s': ['{concept}', 0.05, 0.005],
  'yolo-world-v2-xl': ['{concept}', 0.05, 0.005],
  'owlv2-base-patch16-ensemble': ['a photo of a {concept}', 0.1, 0.01],
  'grounding-dino-tiny': ['{concept}', 0.25, 0.1],
}

/** Of the evidence method's editions 1 and 2, for the keys that edition 3 has too. */
const EARLIER_DEFAULTS: Record<number, Old> = {
  1: {
    checked: 3,
    margin: 1.25,
    weights: {
      query: 1,
      noun: 0.6,
      person: 1.2,
      position: 7,
      order: 1,
      relation: 1,
      size: 0.5,
      sizeWord: 1.5,
      edge: 2,
    },
  },
  2: {
    checked: 4,
    margin: 3,
    smallLead: 1.5,
    abstain: false,
    weights: {
      query: 1,
      noun: 0.75,
      person: 1.3,
      kind: 1.25,
      position: 8.3,
      extreme: 2.5,
      order: 1.6,
      relation: 2.1,
      size: 1.25,
      sizeWord: 2.8,
      edge: 2,
      crop: 0.35,
      colour: 0.3,
    },
  },
}

const ROLES = ['captioner', 'reasoner', 'selector']
const EMBEDDED = 'smolvlm-256m-instruct'

const trimmed = (url?: string | null): string => (url ?? '').replace(/\/+$/, '')

function resolved(role: Old): Old {
  return { ...role, baseUrl: trimmed(role.baseUrl) || null, model: role.baseUrl ? role.model : EMBEDDED }
}

function selectorOf({ reasoner, selector }: Old): Old {
  const { price, ...unpriced } = reasoner
  if (selector.baseUrl === undefined || trimmed(selector.baseUrl) === trimmed(reasoner.baseUrl))
    return { ...((selector.model ?? reasoner.model) === reasoner.model ? reasoner : unpriced), ...selector }
  const { apiKeyEnv, identity, parameters, ...portable } = unpriced
  if (reasoner.baseUrl) delete portable.concurrency
  return { ...portable, ...selector }
}

type Step = [stage: string, models?: unknown[], sections?: string[], prompts?: unknown[]]

function stepsOf({ method, concepts, describe, select, evidence, marks, oracle }: Old, editions: Old): Step[] {
  const detection: Step[] = [
    ['detect', ['detector']],
    ['filter', [], ['filter']],
  ]
  const fromWords: Step[] = [['concepts'], ...detection]
  const fromCaption: Step[] = [
    ['caption', ['captioner'], [], ['caption']],
    ['concepts', ['reasoner'], ['concepts'], [concepts.useCaption ? 'concepts' : 'conceptsWithoutCaption']],
    ...detection,
  ]
  const rank: Step = ['rank', ['detector'], ['evidence']]
  const check: Step =
    editions.evidence === 1 ? ['check', ['checker'], [], ['checkDescribe', 'checkQuestion']] : ['check', ['matcher']]
  const weighing = evidence.checked > (editions.evidence === 1 ? 1 : 0) ? [rank, check] : [rank]
  const told = select.evidence ? weighing : []
  const rules = [
    select.evidence && 'weighEvidence',
    select.generalised ? 'answerSet' : select.inviteRejection ? 'answerOneOrNone' : 'answerOne',
  ]
  const marking = (...prompts: unknown[]): Step => [
    'select',
    ['captioner'],
    ['select', 'marks'],
    [...rules, ...prompts],
  ]
  if (method === 'agent') return [['agent', ['agent'], ['agent']]]
  if (method === 'direct') return [['select', ['captioner'], ['direct'], ['direct']]]
  if (method === 'evidence') return [...fromWords, ...weighing, ['select']]
  if (method === 'marks' && editions.marks === 1) return [...fromCaption, ...told, marking('selectMarks')]
  if (method === 'marks')
    return [
      ...fromWords,
      ...(select.evidence ? weighing : [rank]),
      marking(marks.lookAgain && 'answerOrLook', 'chooseMark'),
    ]
  const describing = [
    'describe',
    describe.attentive && 'describeAttentive',
    describe.samples > 1 && 'merge',
    oracle === 'query+' && 'oracleDescribe',
  ]
  return [
    ...fromCaption,
    ['describe', ['captioner', 'reasoner'], ['describe'], describing],
    ...told,
    ['select', ['selector'], ['select'], [select.form === 'per-candidate' && 'judge', ...rules, 'select']],
  ]
}

function configOf(settings: Old, editions: Old): Old {
  const { detector, filter, device } = settings
  const hasServer = ROLES.some((role) => settings[role].baseUrl)
  const method = settings.method ?? (settings.agent.url ? 'agent' : hasServer ? 'paper' : 'evidence')
  const isWide = editions[method] > 1
  const [template, usual = Number.NaN, fallbackThreshold] = detector.url
    ? ['{concept}', 0.05, 0.005]
    : (DETECTORS[detector.model] ?? [])
  const threshold = Number(((isWide && !detector.url ? 0.4 : 1) * usual).toFixed(4))
  return {
    ...settings,
    method,
    precision: settings.precision ?? (['auto', 'cpu'].includes(device) ? 'int8' : 'fp32'),
    detector: { template, threshold, fallbackThreshold, ...detector },
    filter: { benchmark: !isWide, ...filter },
    captioner: resolved(settings.captioner),
    reasoner: resolved(settings.reasoner),
    selector: resolved(selectorOf(settings)),
  }
}

function recordOf(config: Old, editions: Old): object {
  const { method, detector } = config
  const steps = stepsOf(config, editions)
  const isCalibrated = !detector.url && detector.model === 'owlvit-base-patch32' && !config.select.generalised
  if (method !== 'evidence' && (config.confidence.enabled ?? (isCalibrated && !config.filter.benchmark)))
    steps.push(['confidence', ['detector'], ['confidence']])
  if (config.masks) steps.push(['segment', ['segmenter']])
  const all = (part: 0 | 1 | 2 | 3): unknown[] => [...new Set(steps.flatMap((step) => step[part]).filter(Boolean))]
  const [stages, models] = [all(0), all(1)]
  const roles = ROLES.filter((role) => models.includes(role))
  const servedRoles = roles.filter((role) => config[role].baseUrl)
  const detecting = models.filter((model) => model === 'detector')
  const embedded = [
    detecting.length > 0 && !detector.url && detector.model,
    models.includes('matcher') && `${editions.evidence === 2 ? 'siglip' : 'siglip2'}-base-patch16-224`,
    (models.includes('checker') || roles.length > servedRoles.length) && EMBEDDED,
    config.masks && 'sam-vit-base',
  ]
  return {
    config,
    plan: {
      revisions: { [method]: editions[method] ?? 1, ...(stages.includes('rank') && { evidence: editions.evidence }) },
      stages,
      models,
      roles,
      servedRoles,
      sections: ['method', 'oracle', 'masks', 'repeat', 'precision', ...detecting, ...roles, ...all(2)],
      prompts: all(3),
    },
    embedded: embedded.filter(Boolean).map((id) => {
      const [role, title, trainingData, seenCoco, seenRefcoco] = MODELS[id] ?? []
      return { id, role, title, trainingData, seenCoco, seenRefcoco }
    }),
  }
}

/** Of an earlier edition's values, only those that the user chose go on to a new run. */
function chosenIn({ weights: { yes, likelihood, ...weights }, ...limits }: Old, usual: Old): Old {
  const changed = (values: Old, from: Old): Old =>
    Object.fromEntries(Object.entries(values).filter(([key, value]) => value !== from[key]))
  return { ...changed(limits, usual), weights: changed(weights, usual.weights) }
}

/** The record of a run that had these settings, and the settings without what no longer runs. An edition becomes a revision. */
export function upgradeSettings(old: Old): { settings: object; record: object } {
  const { edition: ofEvidence = 1, ...evidence } = old.evidence
  const { edition: ofMarks = 1, ...marks } = { clean: true, lookAgain: false, ...old.marks } as Old
  const editions = { evidence: ofEvidence, marks: ofMarks }
  const byForm = old.select.form === 'marks' && { method: 'marks', select: { ...old.select, form: 'single' } }
  const whole = { agent: { url: null }, confidence: {}, ...old, evidence, marks, ...byForm }
  const { checkQuestion, checkDescribe, selectMarks, ...prompts } = old.prompts
  const usual = EARLIER_DEFAULTS[ofEvidence]
  return {
    settings: { ...whole, evidence: usual ? chosenIn(evidence, usual) : evidence, prompts },
    record: recordOf(configOf(whole, editions), editions),
  }
}
