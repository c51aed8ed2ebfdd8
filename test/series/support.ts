import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { CUP_EXPRESSIONS } from '../support/seed.ts'

/** For each step, a mark for each of an image's five expressions: right, wrong, or a reply without a box. */
export const COURSES = { 0: '+-?+?', 100: '+-+++', 500: '+-+--', 2000: '+-+-+' }

export const MARKUP = '</pre><img src=x onerror="document.title=1"></script>'

/** A subfolder of predictions for the dataset "cups". */
export function writeCheckpoint(folder, step, { marks = COURSES[step], images = 2, reply = '' } = {}) {
  const rows = Array.from({ length: images }, (_, image) =>
    CUP_EXPRESSIONS.map(([, truth], number) => ({
      id: `${image}/${number}`,
      bbox_xyxy: { '+': truth.map((at) => at + 1), '-': [500, 0, 590, 30], '?': null }[marks[number]],
      text:
        step >= 2000 ? `<think>The image shows cups, of which one fits well. ${reply}</think>` : `Cup ${step} ${reply}`,
    })),
  ).flat()
  const own = join(folder, step === 0 ? 'base' : `model-7b-checkpoint-${step}`)
  mkdirSync(own, { recursive: true })
  writeFileSync(join(own, 'rows.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return own
}

export function writeCheckpoints(folder, options) {
  for (const step of Object.keys(COURSES)) writeCheckpoint(folder, Number(step), options)
  return folder
}
