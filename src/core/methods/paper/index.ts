import type { Config } from '../../config/config.ts'
import type { Method, Step } from '../../pipeline/method.ts'
import { DETECTION_STEPS, findCandidates } from '../../pipeline/stages/detect.ts'
import { answerPrompts } from '../../pipeline/stages/select.ts'
import { gatherEvidence, planWeighing } from '../../pipeline/stages/weigh.ts'
import { askForConcepts } from './concepts.ts'
import { applyOracle, askForCaption, describeCandidates } from './describe.ts'
import { prompts } from './prompts.ts'
import { selectCandidate } from './select.ts'
import { settings } from './settings.ts'

function planDescribing({ describe, oracle }: Config): Step {
  const used = [
    'describe',
    describe.attentive && 'describeAttentive',
    describe.samples > 1 && 'merge',
    oracle === 'query+' && 'oracleDescribe',
  ] as const
  return {
    stage: 'describe',
    models: ['captioner', 'reasoner'],
    settings: ['describe'],
    prompts: used.filter((name) => name !== false),
  }
}

export const paper: Method = {
  name: 'paper',
  revision: 1,
  title: "Paper's method",
  summary: 'GroundingAgent: an LLM reasons over descriptions of the candidates.',
  stages: ['caption', 'concepts', 'detect', 'filter', 'describe', 'select'],
  chooser: 'model',
  settings,
  prompts,
  options: ['oracle', 'describe.attentive', 'select.generalised', 'select.evidence'],

  plan: (config) => [
    { stage: 'caption', models: ['captioner'], prompts: ['caption'] },
    {
      stage: 'concepts',
      models: ['reasoner'],
      settings: ['concepts'],
      prompts: [config.concepts.useCaption ? 'concepts' : 'conceptsWithoutCaption'],
    },
    ...DETECTION_STEPS,
    planDescribing(config),
    ...(config.select.evidence ? planWeighing(config) : []),
    {
      stage: 'select',
      models: ['selector'],
      settings: ['select'],
      prompts: [
        ...(config.select.form === 'per-candidate' ? ['judge' as const] : []),
        ...answerPrompts(config),
        'select',
      ],
    },
  ],

  async ground(attempt, course) {
    const { config, trace } = attempt
    course.enter('caption')
    trace.caption = course.given.caption ?? (await askForCaption(attempt))

    course.enter('concepts')
    trace.concepts = course.given.concepts ?? (await askForConcepts(attempt))
    if (trace.concepts.length === 0) return

    course.enter('detect')
    await findCandidates(attempt, trace.concepts, config.detector.threshold)
    if (trace.candidates.length === 0) return

    course.enter('describe')
    await describeCandidates(attempt, course.given.descriptions)
    if (config.oracle && course.oracle) await applyOracle(attempt, course.oracle)
    if (config.select.evidence) await gatherEvidence(attempt, course)

    course.enter('select')
    trace.selection = await selectCandidate(attempt)
  },
}
