import { expect, test } from 'vitest'
import { repeatsSentence } from '../../src/core/comparison/repeats.ts'
import { PAPER_MODELS, PRESET_NAMES, variantsOf } from '../../src/core/experiments/presets.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { diagnose } from '../../src/engine/analysis/breakdown.ts'
import { createExperiment, planExperiment } from '../../src/engine/analysis/experiment.ts'
import { scoreRun } from '../../src/engine/analysis/score-run.ts'
import { createRun } from '../../src/engine/runs/create-run.ts'
import { hasWorkLeft } from '../../src/engine/runs/resumable.ts'
import { findRun } from '../../src/engine/store/runs.ts'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'
import { labelsOf } from './support.ts'

const engine = sharedCupsEngine({ images: 1 })
const address = 'http://127.0.0.1:1/v1'

/** Every leaf of the settings in which `after` differs. */
function changes(before, after, path = []) {
  if (![before, after].every((value) => value && typeof value === 'object'))
    return before === after ? {} : { [path.join('.')]: after }
  const keys = new Set([...Object.keys(before), ...Object.keys(after)])
  return Object.assign({}, ...[...keys].map((key) => changes(before[key], after[key], [...path, key])))
}

const CHANGES = {
  selectors: [{ 'selector.baseUrl': address, 'selector.model': 'large' }],
  'paper-models': [
    {
      'detector.model': PAPER_MODELS.detector,
      'detector.threshold': undefined,
      'captioner.model': PAPER_MODELS.captioner,
      'captioner.baseUrl': address,
      'reasoner.model': PAPER_MODELS.reasoner,
      'reasoner.baseUrl': address,
    },
  ],
  'paper-method': [{ method: 'paper' }],
  'no-caption': [{ 'concepts.useCaption': false }],
  'self-consistency': [{ 'describe.samples': 5 }],
  'per-candidate': [{ 'select.form': 'per-candidate' }],
  direct: [{ method: 'direct' }],
  benchmark: [{ 'filter.benchmark': true }],
  repeats: [{}, { repeat: 1 }, { repeat: 2 }],
  'oracle-query': [{ oracle: 'query' }],
  'oracle-query-plus': [{ oracle: 'query+' }],
  diagnose: [{ oracle: 'query' }],
}

test.each(PRESET_NAMES)('%s changes its own settings and no other', (name) => {
  const source = parseSettings({
    method: ['paper-method', 'benchmark'].includes(name) ? 'evidence' : 'paper',
    detector: { threshold: 0.2 },
    filter: { primary: 4 },
    describe: { blurSigma: 3 },
    select: { inviteRejection: true },
    prompts: { caption: 'What is here?' },
  })
  const variants = variantsOf(name, source, {
    selectors: name === 'selectors' ? [{ baseUrl: address, model: 'large' }] : [],
    patches: name === 'paper-models' ? [{ captioner: { baseUrl: address }, reasoner: { baseUrl: address } }] : [],
  })
  expect(variants.map(({ settings }) => changes(source, settings))).toStrictEqual(CHANGES[name])
})

test('swapping the only server for the embedded selector keeps the method', () => {
  const source = parseSettings({ selector: { baseUrl: address, model: 'large' } })
  const [{ settings }] = variantsOf('selectors', source, { selectors: [{ baseUrl: null }] })
  expect(resolveConfig(settings).method).toBe('paper')
})

async function started() {
  const { context, server } = await engine()
  const from = await finishRun(context, { name: 'first', patches: [server.config] })
  /** Runs a preset to its end, and counts the calls that it made by stage. */
  async function experiment(preset, extras) {
    server.calls.length = 0
    const plan = await planExperiment(context, { preset, from, ...extras })
    const runs = await createExperiment(context, plan)
    await Promise.all(runs.filter(hasWorkLeft).map(({ id }) => context.runner.finish(id)))
    const asked = {}
    for (const { stage } of server.calls) asked[stage] = (asked[stage] ?? 0) + 1
    return { asked, runs, notes: plan.notes, report: scoreRun(context.db, runs.at(-1).id) }
  }
  return { context, server, from, experiment }
}

// One image with two candidates and five expressions; four have a target among the candidates.
test.each([
  ['no-caption', { concepts: 5 }],
  ['self-consistency', { describe: 10, merge: 2, select: 5 }],
  ['per-candidate', { judge: 10 }],
  ['direct', { direct: 5 }],
  ['oracle-query', { select: 4 }],
  ['oracle-query-plus', { oracle: 4, select: 4 }],
])('%s asks only the stages that it changes', async (preset, expected) => {
  const { asked, report, runs } = await (await started()).experiment(preset)
  expect(asked).toEqual(expected)
  expect(runs).toMatchObject([{ name: `first-${preset}`, total: 5 }])
  expect(labelsOf(report)).toEqual(preset.startsWith('oracle') ? ['oracle'] : [])
})

test('other selectors get the very prompts of the first, and the same request again costs nothing', async () => {
  const { server, experiment } = await started()
  const prompts = server.calls.filter(({ stage }) => stage === 'select').map(({ prompt }) => prompt)
  const selectors = [{ model: 'contrary' }, { model: 'org/other' }, { model: 'contrary' }]
  const { asked, runs } = await experiment('selectors', { selectors })
  expect(asked).toEqual({ select: 10 })
  expect(new Set(server.calls.map(({ prompt }) => prompt))).toEqual(new Set(prompts))
  expect(runs.map(({ name }) => name)).toEqual(['first-contrary', 'first-other'])
  const again = await experiment('selectors', { selectors })
  expect([again.asked, again.runs.map(({ id }) => id)]).toEqual([{}, runs.map(({ id }) => id)])
})

test('what cannot be frozen, or changes nothing, is refused', async () => {
  const { context, experiment } = await started()
  const selectors = [{ model: 'contrary' }]
  await expect(experiment('selectors', { selectors: [{ model: 'scripted' }] })).rejects.toThrow('would change nothing')
  await expect(experiment('paper-models')).rejects.toThrow('need servers')
  const patches = [{ describe: { blurSigma: 1 } }]
  await expect(experiment('selectors', { selectors, patches })).rejects.toThrow('cannot be frozen')
  context.db.exec('DELETE FROM calls')
  await expect(experiment('selectors', { selectors })).rejects.toThrow('cannot be frozen')
})

test('from an evidence run, an ablation is refused and other selectors say what they do', async () => {
  const { context } = await engine()
  const from = await createRun(context, { dataset: 'cups', name: 'plain' })
  await expect(planExperiment(context, { preset: 'no-caption', from })).rejects.toThrow('"paper-method"')
  await expect(planExperiment(context, { preset: 'repeats', from })).rejects.toThrow('copies')
  const plan = await planExperiment(context, {
    preset: 'selectors',
    from,
    selectors: [{ baseUrl: address, model: 'x' }],
  })
  expect(plan.notes).toEqual([expect.stringContaining('no descriptions or selector to freeze')])
})

test('repeats ask every chat stage again, and identical ones are called so', async () => {
  const { from, experiment } = await started()
  const { asked, runs, notes, report } = await experiment('repeats')
  expect(asked).toEqual({ caption: 2, concepts: 10, describe: 4, select: 10 })
  expect(runs[0].id).toBe(from)
  expect(notes).toEqual([expect.stringContaining('Every temperature is 0')])
  expect(repeatsSentence(report.repeats)).toMatch(/^All 3 repeats gave the same answers/)
})

test('repeats that differ have a mean and a deviation', async () => {
  const { server, experiment } = await started()
  let right = 1
  server.intercept = ({ stage, prompt }) =>
    stage === 'select' && /smaller/.test(prompt) && right-- > 0 ? 'Answer: 1' : undefined
  const { repeats } = (await experiment('repeats')).report
  expect(repeats).toMatchObject({
    mean: expect.closeTo(1.4 / 3),
    deviation: expect.closeTo(0.11547, 4),
    differingAnswers: 1,
  })
})

test.each([
  ['Answer: 1', { badDescription: 1, badReasoning: 0, unsettled: 0 }],
  ['Answer: 0', { badDescription: 0, badReasoning: 1, unsettled: 0 }],
])('the oracle on the wrong picks: %s', async (reply, expected) => {
  const { context, server, from, experiment } = await started()
  expect(diagnose(context.db, findRun(context.db, from))).toBeNull()
  server.intercept = () => reply
  const { asked, report } = await experiment('diagnose')
  expect([asked, labelsOf(report)]).toEqual([{ select: 1 }, ['oracle', 'chosen', 'subset']])
  expect(diagnose(context.db, findRun(context.db, from))).toMatchObject(expected)
})

test('one command tries another LLM and prints the comparison', async () => {
  const { context, server } = await started()
  const selector = `contrary@${server.baseUrl}`
  const { status, json } = await cli(
    context.workspace,
    'experiment',
    'selectors',
    '--from',
    'first',
    '--selector',
    selector,
    '--json',
  )
  expect(status).toBe(0)
  expect(json).toMatchObject({
    runs: [{ name: 'first-contrary', correct: 1 }],
    comparison: { shared: 5, onlyA: 2, onlyB: 1 },
  })
})
