import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { parsePythonValue } from '../../src/core/answers/python-json.ts'
import { withProposal } from '../../src/engine/datasets/describe-file.ts'
import { desk, jsonl } from './support.ts'

// Layouts that labs write, each read by the mapping that is proposed for it. The last answer is wrong.

const ROWS = [
  { words: 'the left cup', truth: [10, 10, 30, 30], answer: [11, 10, 30, 29] },
  { words: "the cook's tray", truth: [40, 10, 60, 40], answer: [40, 11, 60, 40] },
  { words: 'a spoon on it', truth: [10, 32, 36, 46], answer: [10, 32, 35, 46] },
  { words: 'the small lid', truth: [44, 30, 60, 46], answer: [1, 1, 5, 5] },
]
const LABELS = ROWS.map(({ words, truth }) => ({ image: 'a.jpg', expression: words, bbox_xyxy: truth }))
const PLAIN = ROWS.map(({ words, truth, answer }) => ({ img: 'a.jpg', query: words, gt: truth, pred: answer }))
const byCentre = ([x1, y1, x2, y2]) => [(x1 + x2) / 2, (y1 + y2) / 2, x2 - x1, y2 - y1]
const csv = (header, cells) => [header, ...ROWS.map((row) => cells(row).map((cell) => `"${cell}"`))].join('\n')
const printed = (print) =>
  csv('file,query,gt,pred', ({ words, truth, answer }) => ['a.jpg', words, print(truth), print(answer)])

async function byProposal(user, question, work) {
  const refusal = await withProposal(user.db, question, work({})).catch((error) => error)
  expect(refusal.problem?.code).toBe('mapping-needed')
  return work(refusal.problem.proposal)
}

test.each([
  ['numpy-array.csv', printed((box) => `[${box.map((edge) => edge.toExponential(3)).join(' ')}]`)],
  ['numpy-scalars.csv', printed((box) => `[${box.map((edge) => `np.float64(${edge})`)}]`)],
  ['tensors.csv', printed((box) => `tensor([${box.map((edge) => `${edge}.`)}], device='cuda:0')`)],
  ['dictionaries.csv', printed((box) => `{'box': (${box}), 'ok': True, 'why': None}`)],
  ['cells.json', JSON.stringify({ columns: Object.keys(PLAIN[0]), data: PLAIN.map(Object.values) })],
  ['tuples.json', JSON.stringify(PLAIN.map(Object.values))],
  ['indented.json', PLAIN.map((row) => JSON.stringify(row, null, 2)).join('\n')],
  ['splits.json', JSON.stringify({ testA: PLAIN.slice(0, 2), testB: PLAIN.slice(2) })],
  ['with-totals.jsonl', jsonl([{ model: 'm' }, ...PLAIN, { accuracy: 0.75 }])],
  ['failed.jsonl', jsonl(PLAIN.with(3, { ...PLAIN[3], pred: 'Error 504: timeout' }))],
  ['ranked.jsonl', jsonl(PLAIN.map((row) => ({ ...row, pred: [row.pred, [0, 0, 3, 3]] })))],
  ['centres.jsonl', jsonl(PLAIN.map(({ pred, ...row }) => ({ ...row, pred_cxcywh: byCentre(pred) })))],
  ['text-is-expression.jsonl', jsonl(PLAIN.map(({ img, query, ...row }) => ({ ...row, image: img, text: query })))],
  ['labels-with-answers.jsonl', jsonl(LABELS.map((row, at) => ({ ...row, prediction: ROWS[at].answer })))],
])('the log %s', async (name, text) => {
  const user = desk()
  await user.import(user.write('d.jsonl', jsonl(LABELS)))
  const path = user.write(name, text)
  for (const dataset of ['d', undefined]) {
    const predict = (choice) => user.predict(path, { ...choice, dataset, name: `on ${dataset}` })
    expect(await byProposal(user, { kind: 'predictions', dataset }, predict)).toMatchObject({ total: 4, correct: 3 })
  }
})

const inThousandths = (box) => box.map((edge, at) => (edge * 1000) / [64, 48][at % 2])

test.each([
  [
    'centres.csv',
    csv('image,expression,x_center,y_center,w,h', ({ words, truth }) => ['a.jpg', words, ...byCentre(truth)]),
  ],
  [
    'prefixed.csv',
    csv('imageid,phrase,bbox_x,bbox_y,bbox_width,bbox_height', ({ words, truth: [x1, y1, x2, y2] }) => [
      'a',
      words,
      x1,
      y1,
      x2 - x1,
      y2 - y1,
    ]),
  ],
  ['no-header.csv', csv('', ({ words, truth }) => ['a.jpg', ...truth, words])],
  [
    'side-by-side.jsonl',
    jsonl(
      [ROWS.slice(0, 3), ROWS.slice(3)].map((some) => ({
        file: 'a.jpg',
        objects: { phrase: some.map(({ words }) => words), bbox: some.map(({ truth }) => truth) },
      })),
    ),
  ],
  [
    'chat.jsonl',
    jsonl(
      ROWS.map(({ words, truth }) => ({
        image: 'a.jpg',
        width: 64,
        height: 48,
        turns: [`Find <ref>${words}</ref>`, `<box>[[${inThousandths(truth)}]]</box>`],
      })),
    ),
  ],
])('the dataset %s', async (name, text) => {
  const user = desk()
  const [image, path] = [await user.image('a.jpg'), user.write(name, text)]
  await byProposal(user, { kind: 'dataset' }, (choice) => user.import(path, choice))
  expect(user.samples()).toMatchObject(
    ROWS.map(({ words, truth }) => ({ expression: words, truth: [truth], path: image })),
  )
})

test('what cannot be read is refused by its cause, and what was passed over is told', async () => {
  const user = desk()
  const map = { image: 'img', expression: 'query', truth_xyxy: 'gt', bbox_xyxy: 'pred' }
  let runs = 0
  const predict = (rows, changes, name = 'p.jsonl') =>
    user.predict(user.write(name, jsonl(rows)), { map: { ...map, ...changes }, dataset: undefined, name: `r${runs++}` })
  await expect(predict(PLAIN, { expression: 'qurey' })).rejects.toThrow('line 1 has nothing at "qurey"')
  await expect(predict(PLAIN, { bbox_xyxy: 'img' })).rejects.toThrow('"img" is "a.jpg", but expected four numbers')
  await expect(predict(PLAIN, {}, 'p.jsonl.gz')).rejects.toThrow('Unpack an archive')
  const ranked = PLAIN.map((row) => ({ ...row, pred: [row.pred, [0, 0, 3, 3]] }))
  expect((await predict([{ model: 'm' }, ...ranked.with(3, { ...PLAIN[3], pred: -1 })])).warnings.join()).toMatch(
    /3 answers with several boxes.*Left out 1 row.*1 row with something else in place of an answer/,
  )
  const uneven = user.write('d.jsonl', jsonl([{ image: 'a.jpg', words: ['a', 'b'], boxes: [[1, 1, 2, 2]] }]))
  const paired = { rows: 'words,boxes', image: '@parent.image', expression: 'words', bbox_xyxy: 'boxes' }
  await expect(user.import(uneven, { map: paired })).rejects.toThrow('have 2 and 1 items')
})

test('a value that Python printed is read as it was', () => {
  const print = (value) => {
    if (typeof value === 'string') return `'${value.replace(/['\\]/g, '\\$&')}'`
    if (Array.isArray(value)) return value.length === 1 ? `(${print(value[0])},)` : `[${value.map(print).join(', ')}]`
    return { true: 'True', false: 'False', null: 'None' }[value] ?? `np.int64(${value})`
  }
  const text = fc.oneof(fc.string(), fc.constantFrom('None', 'array([1.])', 'np.int64(3)'))
  const leaf = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null))
  fc.assert(
    fc.property(
      fc.array(fc.oneof(leaf, fc.array(leaf))),
      (value) => void expect(parsePythonValue(print(value))).toEqual(value),
    ),
    { seed: 3 },
  )
})
