import { area, fromXyxy, iou, sharedArea, shifted } from '../../src/core/geometry/box.ts'
import { ground } from '../../src/core/methods/ground.ts'
import { resolveConfig } from '../../src/core/methods/resolve-config.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'

export const spending = {
  model: 'scripted',
  promptTokens: null,
  completionTokens: null,
  durationMs: 0,
  cached: false,
  notes: [],
}

/** The detector knows each thing by name, unless it is under 0.1% of what it is shown. `looks` is the check's verdict. */
export function groundAmong(things, size, query, settings, others = {}) {
  const seenIn = (within = fromXyxy([0, 0, size.width, size.height])) =>
    things
      .filter(({ box }) => sharedArea(box, within) === area(box) && area(box) > area(within) / 1000)
      .map((thing) => ({ score: 0.5, ...thing, box: shifted(thing.box, -within.x1, -within.y1) }))
  const logitsOf = (phrases, boxes, among, hit, miss) => ({
    ...spending,
    logits: phrases.map((phrase) =>
      boxes.map((box) => {
        const thing = among.find((each) => iou(each.box, box) > 0.9 && phrase.includes(each.concept))
        return thing ? hit(thing) : miss
      }),
    ),
  })
  const models = {
    imageSize: async () => size,
    detect: async (concepts, minScore, within) => ({
      ...spending,
      detections: seenIn(within).filter(({ concept, score }) => concepts.includes(concept) && score >= minScore),
    }),
    scoreBoxes: async (phrases, boxes, _overlap, within) => logitsOf(phrases, boxes, seenIn(within), () => 0, -5),
    match: async (phrases, boxes) => logitsOf(phrases, boxes, things, ({ looks = 0 }) => looks, -14),
  }
  return ground({ query, models: { ...models, ...others }, config: resolveConfig(parseSettings(settings)) })
}
