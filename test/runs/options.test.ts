import sharp from 'sharp'
import { expect, test } from 'vitest'
import { aspectsOf } from '../../src/core/language/aspects.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { groundImage } from '../../src/engine/runs/ground-image.ts'
import { loadResult } from '../../src/engine/store/results.ts'
import { cupsEngine, scratchEngine } from '../support/engine.ts'
import { finishRun } from '../support/seed.ts'

async function firstTrace(patch) {
  const { context, server } = await cupsEngine({ images: 1 })
  const runId = await finishRun(context, { name: 'a', limit: 1, patches: [server.config, patch] })
  return { server, trace: loadResult(context.db, runId, 1).trace }
}

test.each([
  ['left cup', []],
  ['striped mug beside the laptop', ['its colours and pattern', 'what is next to it']],
  ['tall woman wearing a hat', ['the age and gender of a person', 'clothes and hair', 'its size']],
  ['person jumping, number 12', ['what it is doing or holding', 'any writing or number on it']],
])('"%s" asks about %j', (query, aspects) => {
  expect(aspectsOf(query)).toEqual(aspects)
})

test('an attentive description is told the kind of question, and never the answer', async () => {
  const { context, server } = await cupsEngine({ images: 1 })
  const settings = parseSettings({ ...server.config, describe: { attentive: true } })
  const path = installedPath('resources', 'demo', 'coffee.jpg')
  const promptsFor = async (query) =>
    (await groundImage(context, { path, query, settings }).ended).calls
      .filter(({ stage }) => stage === 'describe')
      .map(({ prompt }) => prompt)
  const green = await promptsFor('green cup')
  expect(green[0]).toMatch(/above all describe its colours and pattern\.$/)
  expect(await promptsFor('purple cup')).toEqual(green)
  expect((await promptsFor('left cup'))[0]).toContain('Describe the marked object in detail')
})

test('the selector is given the evidence, beside the descriptions', async () => {
  const { trace } = await firstTrace({ select: { evidence: true }, evidence: { checked: 0 } })
  const { prompt } = trace.calls.at(-1)
  expect(prompt).toMatch(
    /Candidate 0: .*A cup at .* Evidence: at the middle left, cup 1 of 2 from the left, detector 0\.90\./,
  )
  expect(prompt).toMatch(/Candidate 1: .* Evidence: at the middle right, cup 2 of 2 from the left, detector 0\.80\./)
  expect(prompt).toContain('the evidence favours candidate 0.')
  expect(trace.candidates.map(({ primary, view }) => `${primary} ${view.kind}`)).toEqual(['true marked', 'true marked'])
})

test('the numbered view that older traces name is still drawn', async () => {
  const { context } = scratchEngine()
  const path = `${context.workspace}/blank.png`
  await sharp({ create: { width: 600, height: 400, channels: 3, background: 'gray' } }).toFile(path)
  const boxes = [
    { x1: 20, y1: 40, x2: 300, y2: 380 },
    { x1: 340, y1: 80, x2: 560, y2: 340 },
  ]
  const sent = await context.images.render(path, { kind: 'numbered', boxes })
  const { data, info } = await sharp(sent).raw().toBuffer({ resolveWithObject: true })
  const tint = (x, y) => {
    const [red, , blue] = data.subarray((y * info.width + x) * 3)
    return red > 200 && blue > 200 ? 'white' : red > blue + 100 ? 'red' : blue > red + 100 ? 'blue' : 'other'
  }
  // The middle of a 0 is its label's colour, and that of a 1 is written.
  expect([tint(20 + 14, 40 + 18), tint(340 + 14, 80 + 18), tint(340 + 5, 80 + 18)]).toEqual(['red', 'white', 'blue'])
})
