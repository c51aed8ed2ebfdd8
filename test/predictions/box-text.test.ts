import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { BOX_CONVENTIONS } from '../../src/core/answers/conventions.ts'
import { readAnswer } from '../../src/core/answers/read-answer.ts'
import { toXyxy } from '../../src/core/geometry/box.ts'

const IMAGE = { width: 100, height: 100 }
const boxFromText = (text, box, image) => readAnswer({ text }, { box }, image).boxes[0]
const quadsInText = (text, rules = { boxes: 'all' }, prompt) =>
  readAnswer({ text, prompt }, rules, IMAGE).boxes?.map(toXyxy) ?? []
const PLAIN = BOX_CONVENTIONS.filter((name) => /:\w{4}$/.test(name))

test.each([
  'the man number 2[[10, 20, 30, 40]]',
  '<ref>row 1, 2, 3, 4</ref><box>[[10,20,30,40]]</box>',
  '<|box_start|>(10,20),(30,40)<|box_end|>',
  '```json\n[\n\t{"bbox_2d": [\n10,\n20,\n30,\n40\n], "label": "3 o clock"}\n]\n```',
  '{<10><20><30><40>}',
  'man<loc_10><loc_20><loc_30><loc_40>',
  '{"x1": 10, "y1": 20, "x2": 30, "y2": 40}',
  'from (10, 20) to (30, 40).',
  "{'ymax': 40, 'xmax': 30, 'ymin': 20, 'xmin': 10}",
  '{"x0": 10, "x1": 30, "y0": 20, "y1": 40}',
  'top left: (x=10, y=20), bottom right: (x=30, y=40)',
  'Bottom-right corner: (30, 40)\nTop-left corner: (10, 20)',
  'Top-left: (10, 20), top-right: (30, 20), bottom-left: (10, 40), bottom-right: (30, 40)',
  'It starts at (10, 20) and ends near (30, 40).',
  '<think>Not [1, 2, 3, 4].</think><answer>[10, 20, 30, 40]</answer>',
  'The box is 10.0, 20, 30, 40.',
])('reads the box in %j', (text) => {
  expect(quadsInText(text)).toEqual([[10, 20, 30, 40]])
})

test.each(['I cannot see it.', '[10, 20, 30]', '[10, 20, 30, 40, 50]', ''])('finds no box in %j', (text) => {
  expect(quadsInText(text)).toEqual([])
})

test('names decide, whatever order was declared', () => {
  const box = boxFromText('{"height": 5, "width": 20, "x": 10, "y": 20}', 'pixels:yxyx', { width: 99, height: 99 })
  expect(box).toEqual({ x1: 10, y1: 20, x2: 30, y2: 25 })
})

test.each([
  '<think>Perhaps [1, 2, 3, 4]? No.</think> It is not there.',
  'Perhaps [1, 2, 3, 4]? No. It is not there.',
  'It could be [1, 2, 3, 4]</think><answer>None</answer>',
  '<think>So far [1, 2, 3, 4] looks right, but',
  'USER: Answer as [1, 2, 3, 4]. ASSISTANT: I cannot see it.',
  'system\nHelp.\nuser\nAnswer as [1, 2, 3, 4]\nassistant\nI cannot see it.',
  '[INST] Answer as [1, 2, 3, 4] [/INST] I cannot see it.',
  'You wrote: "Give a box such as [1, 2, 3, 4]". I cannot see it.',
])('a box in the thinking or in a repeated prompt is no answer: %j', (text) => {
  expect(quadsInText(text, {}, 'Find the cup. Give a box such as [1, 2, 3, 4].')).toEqual([])
})

const [A, B] = ['[10, 20, 30, 40]', '[1, 2, 3, 4]']

test.each([
  `[{"bbox_2d": ${A}, "label": "cup"}, {"bbox_2d": ${B}, "label": "no, a saucer. Not it"}]`,
  `[{'label': 'cup', 'box': ${A}}, {'label': 'plate', 'box': ${B}}]`,
  `[${A}, ${B}]`,
  `<ref>cup</ref><box>[${A}]</box><ref>the plate</ref><box>[${B}]</box>`,
  `1. cup: ${A}\n2. plate: ${B}`,
  `- the cup ${A}\n- the plate ${B}`,
  'cup<loc_10><loc_20><loc_30><loc_40>plate<loc_1><loc_2><loc_3><loc_4>',
  '[{"x1": 10, "y1": 20, "x2": 30, "y2": 40}, {"x1": 1, "y1": 2, "x2": 3, "y2": 4}]',
  `${B}. No: ${A}`,
  `At first ${B}, but really ${A}`,
  `The plate is at ${B}. The cup is at ${A}.`,
  `I see [${B}, ${B}]. That was wrong, here is the list again: [${A}, ${B}]`,
  `<think>Maybe ${B} <answer>${A}</answer>`,
  `The box ${A} is not a plate.`,
])('of a list the first counts, and of prose the last: %j', (text) => {
  expect(quadsInText(text, {})).toEqual([[10, 20, 30, 40]])
})

test('a box that a prompt offers can still be chosen', () => {
  expect(quadsInText(`It is ${A}.`, {}, `Choose the cup among ${A} and ${B}.`)).toEqual([[10, 20, 30, 40]])
})

test('every convention gives back the box that was written in it', () => {
  const side = fc.integer({ min: 1, max: 300 })
  const size = { width: 800, height: 625 }
  fc.assert(
    fc.property(fc.constantFrom(...PLAIN), side, side, side, side, (convention, left, top, wide, high) => {
      const [scale, order] = convention.split(':')
      const range = { '0-1': 1, '0-100': 100, '0-1000': 1000 }[scale]
      const x = (pixels) => (range ? (pixels / size.width) * range : pixels)
      const y = (pixels) => (range ? (pixels / size.height) * range : pixels)
      const numbers = {
        xyxy: [x(left), y(top), x(left + wide), y(top + high)],
        xywh: [x(left), y(top), x(wide), y(high)],
        yxyx: [y(top), x(left), y(top + high), x(left + wide)],
      }[order]
      const box = boxFromText(`Here: ${JSON.stringify(numbers)}`, convention, size)
      expect(Object.values(box)).toEqual([left, top, left + wide, top + high].map((value) => expect.closeTo(value, 6)))
    }),
    { seed: 5 },
  )
})
