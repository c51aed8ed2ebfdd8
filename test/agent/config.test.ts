import { expect, test } from 'vitest'
import { explained } from '../../src/cli/advice.ts'
import { patchFromAssignments } from '../../src/cli/assignments.ts'
import { InputError } from '../../src/core/errors.ts'
import { carriedOver } from '../../src/core/methods/schema.ts'
import { configFrom } from '../../src/core/runs/layers.ts'
import { warningsOf } from '../../src/core/runs/warnings.ts'

const configOf = (...patches) => configFrom({ patches }).config
const warningsFor = (patch) => warningsOf(configFrom({ patches: [patch] }).record)
const reasoner = { baseUrl: 'https://one.example/v1', model: 'big', apiKeyEnv: 'ONE_KEY', temperature: 0.2 }

test('the method is evidence until a server is named', () => {
  expect(configOf().method).toBe('evidence')
  expect(configOf({ selector: reasoner }).method).toBe('paper')
  expect(configOf({ selector: reasoner, method: 'evidence' }).method).toBe('evidence')
})

test('the selector inherits field by field', () => {
  expect(configOf({ reasoner, selector: { model: 'small' } }).selector).toEqual({ ...reasoner, model: 'small' })
})

test('a key never follows a role to another server', () => {
  const elsewhere = { baseUrl: 'https://two.example/v1' }
  const moved = { ...elsewhere, model: 'big', temperature: 0.2 }
  expect(configOf({ reasoner, selector: elsewhere }).selector).toEqual(moved)
  expect(configFrom({ base: { reasoner }, patches: [{ reasoner: elsewhere }] }).settings.reasoner).toEqual(moved)
  expect(configOf({ reasoner }, { reasoner: elsewhere }).reasoner).toEqual(moved)
  const inherited = { reasoner, selector: { apiKeyEnv: 'OTHER_KEY' } }
  expect(configOf(inherited, { reasoner: elsewhere }).selector.apiKeyEnv).toBeUndefined()
})

test('a price stays with its model', () => {
  const priced = { ...reasoner, price: { input: 1, output: 2 } }
  expect(configOf({ reasoner: priced }).selector.price).toEqual(priced.price)
  expect(configOf({ reasoner: priced }, { selector: { model: 'small' } }).selector.price).toBeUndefined()
})

test('assignments in any order make one role', () => {
  const assignments = [
    'selector.apiKeyEnv=KEY',
    'selector.model=7',
    'selector.baseUrl=http://localhost:1/v1',
    'filter.minArea=0.1',
  ]
  expect(configOf(patchFromAssignments(assignments))).toMatchObject({
    selector: { apiKeyEnv: 'KEY', model: '7' },
    filter: { minArea: 0.1, primary: 10 },
  })
})

test.each([
  [{ selecter: {} }, /selecter/],
  [{ filter: { minArea: 2.5 } }, /filter\.minArea/],
  [{ selector: { model: 'gpt' } }, /selector\.baseUrl/],
  [{ reasoner: { baseUrl: 'http://localhost:1' } }, /reasoner\.model/],
  [{ reasoner: { ...reasoner, apiKeyEnv: 'sk-123' } }, /not the key itself/],
  [{ reasoner: { ...reasoner, baseUrl: 'https://me:secret@one.example' } }, /no password/],
  [{ detector: { model: 'nope' } }, /owlvit-base-patch32/],
  [{ prompts: { caption: 'Find {query}' } }, /prompts\.caption: unknown placeholder/],
  [{ oracle: 'query' }, /method=paper/],
  [{ select: { evidence: true } }, /select.evidence needs method=paper/],
  [{ method: 'marks', describe: { attentive: true } }, /describe.attentive needs method=paper/],
  [{ method: 'marks', describe: { samples: 2 } }, /makes none/],
  [{ method: 'marks', filter: { primary: 31 } }, /at most 30/],
  [{ method: 'paper', select: { form: 'marks' } }, /Set method=marks instead.*CHANGELOG/],
  [{ evidence: { edition: 3 } }, /config: evidence.edition.*CHANGELOG/],
  [{ marks: { edition: 1 }, prompts: { selectMarks: '{query}' } }, /marks.edition, prompts.selectMarks/],
  [{ evidence: { weights: { yes: 1 } } }, /config: evidence.weights.yes/],
  [{ evidence: { weights: { sise: 1 } } }, /sise/],
  [{ reasoner, limits: { cost: 1 } }, /reasoner\.price/],
  [[], /JSON object/],
  [patchFromAssignments(['__proto__.polluted=1']), /__proto__/],
])('%j is refused', async (patch, message) => {
  const refusal = await Promise.resolve(patch)
    .then(configOf)
    .catch((error) => error)
  expect(refusal).toBeInstanceOf(InputError)
  expect(explained(refusal)).toMatch(message)
})

test("the paper's method on the embedded model comes with a warning", () => {
  expect(warningsFor({ method: 'paper' })).toEqual([expect.stringMatching(/too small.*a real LLM/)])
  expect(warningsFor({ reasoner, captioner: reasoner })).toEqual([])
  expect(warningsFor({})).toEqual([])
})

test('of stored settings, whatever this version does not take gives way to the default', () => {
  const stored = {
    method: 'gone',
    gone: { depth: 2 },
    filter: { minArea: 0.1, primary: 0, gone: true },
    select: 'no section',
    reasoner: { ...reasoner, price: { input: 1 } },
    prompts: { gone: 'A', direct: 'Where is {query}?', caption: 'With {gone}' },
  }
  const kept = { filter: { minArea: 0.1 }, reasoner, prompts: { direct: 'Where is {query}?' } }
  expect(carriedOver(stored)).toEqual(configFrom({ base: kept }).settings)
  expect(carriedOver([1])).toEqual(configFrom().settings)
})
