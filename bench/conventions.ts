// How soon a run in another box convention is paused, and how often one in the right convention is paused too.
import { readFileSync } from 'node:fs'
import { fromXywh, fromXyxy, toXyxy } from '../src/core/geometry/box.ts'
import { seededRandom } from '../src/core/random.ts'
import { misreadingOf, REPLIES_TRIED } from '../src/core/scoring/convention-fit.ts'
import { nextLook } from '../src/engine/runs/misreading.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'

if (!hasSharedData) process.exit()

const rowsIn = (name) =>
  readFileSync(sharedData('predictions', `${name}.jsonl`), 'utf8')
    .trim()
    .split('\n')
    .map(JSON.parse)
const refs = rowsIn('refcoco_testA_refs').toSorted((a, b) => a.image.localeCompare(b.image))
const recorded = (name) => {
  const boxes = new Map(rowsIn(name).map((row) => [row.id, row.bbox_xyxy]))
  return ({ id }) => boxes.get(id)
}
const random = seededRandom(1)
const truthOf = (ref) => toXyxy(fromXywh(ref.bbox_xywh))
const MODELS = {
  'The ground-truth boxes': truthOf,
  InternVL: recorded('internvl'),
  LLaVA: recorded('llava'),
  'Half of the image, by "right"': ({ expression, width, height }) =>
    /right/.test(expression) ? [width / 2, 0, width, height] : [0, 0, width / 2, height],
  'The middle': ({ width, height }) => [width / 4, height / 4, width * 0.75, height * 0.75],
  "Another sample's box": () => truthOf(refs[Math.floor(random() * refs.length)]),
}
const MISTAKES = {
  none: (box) => box,
  'x, y, w, h': ([x1, y1, x2, y2]) => [x1, y1, x2 - x1, y2 - y1],
  thousandths: (box, { width, height }) => box.map((value, side) => (1000 * value) / (side % 2 ? height : width)),
  'y first': ([x1, y1, x2, y2]) => [y1, x1, y2, x2],
}
const RUNS = 60
/** RefCOCO has two or three expressions for an object, and they get one box here. */
const EXPRESSIONS = 3

function pausedAt(replies) {
  for (let finished = 3; finished <= replies.length; finished = nextLook(finished))
    if (misreadingOf(replies.slice(0, finished), {})) return finished
  return null
}

console.log(`${RUNS} runs each, of ${REPLIES_TRIED} samples of RefCOCO testA in the order of their images`)
for (const [model, boxOf] of Object.entries(MODELS)) {
  const cells = Object.entries(MISTAKES).map(([mistake, write]) => {
    const stops = Array.from({ length: RUNS }, (_, run) => {
      const replies = refs.slice(run * 30, run * 30 + REPLIES_TRIED / EXPRESSIONS).flatMap((ref) => {
        const [box, truth] = [boxOf(ref), [fromXywh(ref.bbox_xywh)]]
        const one = { reply: { boxes: box && [fromXyxy(write(box, ref))] }, imageId: ref.image, size: ref, truth }
        return box ? Array(EXPRESSIONS).fill(one) : []
      })
      return pausedAt(replies)
    })
      .filter(Boolean)
      .sort((a, b) => a - b)
    return `${mistake}: ${stops.length} paused${stops.length > 0 ? `, half by ${stops[stops.length >> 1]}, last ${stops.at(-1)}` : ''}`
  })
  console.log(`${model}\n  ${cells.join('\n  ')}`)
}
