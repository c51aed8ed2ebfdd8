import type { Config } from '../../config/config.ts'
import type { Method, Step } from '../../pipeline/method.ts'
import { applyOracle, describeCandidates } from '../../pipeline/stages/describe.ts'
import { planProposal, proposeCandidates } from '../../pipeline/stages/propose.ts'
import { answerPrompts, selectCandidate } from '../../pipeline/stages/select.ts'
import { gatherEvidence, planWeighing } from '../../pipeline/stages/weigh.ts'

function planDescribing({ describe, oracle }: Config): Step {
  const prompts = [
    'describe',
    describe.attentive && 'describeAttentive',
    describe.samples > 1 && 'merge',
    oracle === 'query+' && 'oracleDescribe',
  ] as const
  return {
    stage: 'describe',
    models: ['captioner', 'reasoner'],
    settings: ['describe'],
    prompts: prompts.filter((name) => name !== false),
  }
}

export const paper: Method = {
  name: 'paper',
  title: "Paper's method",
  summary: 'GroundingAgent: an LLM reasons over descriptions of the candidates.',
  stages: ['caption', 'concepts', 'detect', 'filter', 'describe', 'select'],
  chooser: 'model',
  options: ['oracle', 'describe.attentive', 'select.generalised', 'select.evidence'],

  plan: (config) => [
    ...planProposal(config),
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
    if (!(await proposeCandidates(attempt, course))) return

    course.enter('describe')
    await describeCandidates(attempt, course.given.descriptions)
    if (config.oracle && course.oracle) await applyOracle(attempt, course.oracle)
    if (config.select.evidence) await gatherEvidence(attempt, course)

    course.enter('select')
    trace.selection = await selectCandidate(attempt)
  },
}
