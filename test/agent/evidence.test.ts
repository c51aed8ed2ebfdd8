import { expect, test } from 'vitest'
import { parseSettings } from '../../src/core/agent/settings.ts'
import { ground } from '../../src/core/methods/ground.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'

const spending = {
  model: 'scripted',
  promptTokens: null,
  completionTokens: null,
  durationMs: 0,
  cached: false,
  notes: [],
}

/** A row of equal boxes, left to right, that the detector knows by name and cannot otherwise tell apart. */
function groundInRow(row, query, { score = 0.5, yes = [], settings = {} } = {}) {
  const boxes = row.map((_, at) => ({ x1: 10 + at * 100, y1: 0, x2: 90 + at * 100, y2: 100 }))
  const models = {
    imageSize: async () => ({ width: row.length * 100, height: 100 }),
    detect: async (_concepts, minScore) => ({
      ...spending,
      detections: score < minScore ? [] : boxes.map((box, at) => ({ box, score, concept: row[at] })),
    }),
    scoreBoxes: async (phrases) => ({
      ...spending,
      logits: phrases.map((phrase) => row.map((name) => (phrase.includes(name) ? 0 : -5))),
    }),
    check: async ({ view }) => ({ ...spending, yesLogOdds: yes[boxes.indexOf(view.box)] ?? 0, phraseLogLikelihood: 0 }),
  }
  return ground({ query, models, config: resolveConfig(parseSettings(settings)) })
}

test.each([
  ['dog on the right', 3],
  ['leftmost dog', 0],
  ['second dog from the left', 2],
  ['dog left of the chair', 0],
  ['chair right of the dog', 1],
])('"%s" is number %i', async (query, number) => {
  expect((await groundInRow(['dog', 'chair', 'dog', 'dog'], query)).selection.chosen).toEqual([number])
})

test('the check decides among equals, and only the best three get it', async () => {
  const trace = await groundInRow(['dog', 'dog', 'dog', 'dog'], 'sleepy dog', { yes: [0, 2, 1, 9] })
  expect(trace.candidates.map(({ primary }) => primary)).toEqual([true, true, true, false])
  expect(trace.selection).toEqual({
    outcome: 'chosen',
    chosen: [1],
    steps: [],
    explanation: expect.stringMatching(/1 leads candidate 2 .* yes-or-no/),
  })
})

test('a clear lead is not checked', async () => {
  const trace = await groundInRow(['cat', 'dog'], 'dog')
  expect([trace.selection.chosen, trace.calls.map(({ stage }) => stage)]).toEqual([[1], ['detect', 'rank']])
})

test('the threshold is lowered once when nothing is left', async () => {
  expect(await groundInRow(['dog'], 'dog', { score: 0.01 })).toMatchObject({
    threshold: 0.005,
    selection: { chosen: [0] },
    notes: [{ stage: 'detect' }],
  })
  expect(await groundInRow(['dog'], 'dog', { score: 0.001 })).toMatchObject({
    selection: null,
    prediction: [],
    error: null,
  })
})
