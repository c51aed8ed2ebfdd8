import { area, fromXyxy, iou, sharedArea, shifted } from '../../src/core/geometry/box.ts'
import { toCopy } from '../../src/core/geometry/transform.ts'
import { HUES } from '../../src/core/language/lexicon.ts'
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

/** The detector knows each thing by name and by any `hue`, unless it is under 0.1% of what it is shown. `looks` is the check's verdict. */
function sightOf(things, size) {
  const seenIn = (within = fromXyxy([0, 0, size.width, size.height])) =>
    things
      .filter(({ box }) => sharedArea(box, within) === area(box) && area(box) > area(within) / 1000)
      .map((thing) => ({ score: 0.5, ...thing, box: shifted(thing.box, -within.x1, -within.y1) }))
  const logitsOf = (phrases, boxes, among, hit, miss) => ({
    ...spending,
    logits: phrases.map((phrase) =>
      boxes.map((box) => {
        const thing = among.find((each) => iou(each.box, box) > 0.9)
        const hue = HUES.find((one) => phrase.split(' ').includes(one))
        if (hue && thing?.hue && hue !== thing.hue) return miss
        return thing && (phrase.includes(thing.concept) || phrase === thing.hue) ? hit(thing) : miss
      }),
    ),
  })
  return {
    detect: async (concepts, minScore, within) => ({
      ...spending,
      detections: seenIn(within).filter(({ concept, score }) => concepts.includes(concept) && score >= minScore),
    }),
    scoreBoxes: async (phrases, boxes, _overlap, within) => logitsOf(phrases, boxes, seenIn(within), () => 0, -5),
    match: async (phrases, boxes) => logitsOf(phrases, boxes, things, ({ looks = 0 }) => looks, -14),
  }
}

/** The mirror shows the same things, each with the changes of its `inMirror`. */
export function groundAmong(things, size, query, settings, others = {}) {
  const turn = toCopy({ kind: 'mirror' }, size).box
  const turned = things.map((thing) => ({ ...thing, box: turn(thing.box), ...thing.inMirror }))
  const models = {
    ...sightOf(things, size),
    imageSize: async () => size,
    picture: async () => undefined,
    mirrored: () => sightOf(turned, size),
  }
  return ground({ query, models: { ...models, ...others }, config: resolveConfig(parseSettings(settings)) })
}
