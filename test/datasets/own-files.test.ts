import { stringify } from 'csv-stringify/sync'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readCsv } from '../../src/engine/datasets/files/csv.ts'
import { readMapped } from '../../src/engine/datasets/formats/mapped.ts'
import { desk, jsonl } from './support.ts'

const EXPECTED = [
  { id: '007', image: 'a.jpg', expression: 'the "big", café cat', truth: [[1.5, 2, 11.5, 22]] },
  { id: '8', image: 'pets/b.jpg', expression: 'dog', truth: null },
]
const CSV = 'id,image,expression,x,y,w,h\n007,a.jpg,"the ""big"", café cat",1.5,2,10,20\n8,pets/b.jpg,dog,,,,\n'
const ROWS = [
  { id: '007', image: 'a.jpg', expression: 'the "big", café cat', bbox_xywh: [1.5, 2, 10, 20] },
  { id: 8, image: 'pets\\b.jpg', expression: ' dog ', bbox_xywh: null },
]

test.each([
  ['plain.csv', CSV],
  ['bom-crlf.CSV', `\ufeff${CSV.replaceAll('\n', '\r\n')}`],
  ['title-and-gaps.csv', `My "pets\n\n${CSV.replace('\n8', '\n,,,,,,\n\n8')}`],
  ['pasted.csv', CSV.replaceAll(' ', '\u00a0')],
  ['joined.csv', CSV.replace('\n8', '\nid,image,expression,x,y,w,h\n8')],
  [
    'german.csv',
    'sep=;\nID;Image;Expression;X;Y;W;H\n007;a.jpg;"the ""big"", café cat";1,5;2;10;20\n8;pets/b.jpg;dog\n',
  ],
  [
    'corners.tsv',
    'x1\ty1\tx2\ty2\tid\timage\texpression\n1.5\t2\t11.5\t22\t007\ta.jpg\tthe "big", café cat\n\t\t\t\t8\tpets/b.jpg\tdog',
  ],
  [
    'pandas.csv',
    ',id,image,expression,bbox_xywh\n0,007,a.jpg,"the ""big"", café cat","[1.5, 2, 10, 20]"\n1,8,pets/b.jpg,dog,\n',
  ],
  ['plain.jsonl', jsonl(ROWS)],
  ['bom-gaps.jsonl', `\ufeff\n${jsonl(ROWS).replaceAll('\n', '\r\n\r\n')}`],
  ['capitals.jsonl', jsonl(ROWS).replaceAll('bbox_xywh', 'BBox_XYWH').replaceAll('image', 'Image')],
  ['quoted.jsonl', jsonl(ROWS).replace('1.5,2', '"1.5","2"')],
  ['list.json', JSON.stringify(ROWS, null, 2)],
])('%s gives the same samples', async (name, content) => {
  const user = desk()
  await user.import(user.write(name, content))
  expect(user.samples()).toMatchObject(EXPECTED)
})

const row = (fields) => jsonl([ROWS[0], { image: 'a.jpg', expression: 'cat', ...fields }])

test.each([
  ['a.jsonl', row({ bbox: [1, 2, 3, 4] }), 'line 2: "bbox" does not say how the box is written'],
  ['a.jsonl', row({ bbox_xyxy: [30, 30, 10, 10] }), 'has no area when read as x1, y1, x2, y2'],
  ['a.jsonl', row({ bbox_xyxy: [1, 2, 3, null] }), 'needs all four of its numbers'],
  ['a.jsonl', row({ bbox_xyxy: [1, 2, 3] }), 'expected four numbers'],
  ['a.jsonl', row({ bbox_xyxy: [1, 2, 3, 4], bbox_xywh: [1, 2, 3, 4] }), 'give the box once'],
  ['a.jsonl', row({ expression: undefined }), 'line 2: "expression" is missing'],
  ['a.jsonl', row({ id: '007' }), 'The id "007" names more than one row'],
  ['a.jsonl', '', 'is empty'],
  ['a.csv', 'image,expression,x,y,width,height\na.jpg,cat,1,2,3,4', 'lacks the box columns w, h'],
  ['a.csv', 'image,expression,xmin,ymin,xmax,ymax\na.jpg,cat,1,2,3,4', '"xmin" does not say'],
  ['a.csv', 'image,expression,x,y,w,h\na.jpg,cat,1,2,3\n', 'line 2: the box lacks h'],
  ['a.csv', 'image;expression;x;y;w;h\na.jpg;cat;1,234;2;3;4', 'may be a decimal or thousands'],
  ['a.csv', 'image,expression\na.jpg,cat, black', 'more cells than the header'],
  ['a.csv', 'image,expression\na.jpg,"cat', 'cut short'],
  ['a.csv', 'image,expression,width,height\na.jpg,cat,1,2\na.jpg,dog,3,4', 'two sizes'],
  ['a.csv', CSV.slice(0, -6), 'seems cut short'],
  ['a.csv', 'image,expression\na.jpg,"cat\nb.jpg,"big" dog\n', 'quote is not closed'],
  ['a.csv', 'image;expression;x;y;w;h\na.jpg;cat;1.234;2;3;4', 'may be a decimal or thousands'],
  ['a.csv', 'file,text\na.jpg,cat', 'Its rows need an image and an expression'],
  ['a.csv', Buffer.from(CSV, 'latin1'), 'not UTF-8'],
])('refuses %s %#, naming the cause', async (name, content, message) => {
  const user = desk()
  await expect(user.import(user.write(name, content))).rejects.toThrow(message)
})

test.each([
  [{ bbox_xyxy: [0.1, 0.1, 0.9, 0.5] }, 'not fractions'],
  [{ bbox_xywh: [40, 30, 60, 45], width: 64, height: 48 }, 'xywh and xyxy mixed up'],
])('warns of boxes in another convention %#', async (fields, message) => {
  const user = desk()
  const { warnings } = await user.import(
    user.write('a.jsonl', jsonl([{ image: 'a.jpg', expression: 'cat', ...fields }])),
  )
  expect(warnings.join()).toContain(message)
})

test('any words and numbers survive a CSV file with any delimiter', async () => {
  const user = desk()
  const words = fc.string({ unit: fc.constantFrom(...'ab ,;|\t"\n=é犬'), minLength: 1 }).map((text) => `a${text}z`)
  const side = fc.integer({ min: 1, max: 99_999 }).map((hundredths) => hundredths / 100)
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(',', ';', '\t', '|'), words, side, side, async (delimiter, expression, x, w) => {
      const table = stringify([{ image: 'a.jpg', expression, x, y: 0, w, h: 1 }], { header: true, delimiter })
      const [sample] = await readMapped(readCsv(user.write('a.csv', table)), 'a.csv', {})
      expect(sample).toMatchObject({ expression, truth: [{ x1: x, y1: 0, x2: x + w, y2: 1 }] })
    }),
    { seed: 5 },
  )
})
