import { randomBytes } from 'node:crypto'
import { truncateSync } from 'node:fs'
import { expect, test } from 'vitest'
import { PickleReader } from '../../src/engine/datasets/files/pickle.ts'
import { previewDataset } from '../../src/engine/datasets/preview.ts'
import { desk, fixture, quietly, workbook } from './support.ts'

const OWN = { image: 'a.png', expression: 'the cat', bbox_xyxy: [16, 12, 32, 36] }

test('a preview reads only the start of a large file', async () => {
  const user = desk()
  const row = JSON.stringify({ ...OWN, note: 'x'.repeat(1000) })
  const starts = {
    'a.json': `{"rows": [${`${row},`.repeat(4500)}`,
    'a.jsonl': `${row}\n`.repeat(4500),
    'a.xml': `<set>${`<row image="a.png" expression="it"><![CDATA[${'<x>'.repeat(300)}]]></row>`.repeat(4500)}`,
    'a.pkl': `(dVrows\n(l${`(dVimage\nVa.png\nsVexpression\nVit\nsVnote\nV${'x'.repeat(1000)}\nsa`.repeat(4500)}`,
    'a.csv': `image,expression,note\n${`a.png,it,${'x'.repeat(1000)}\n`.repeat(4500)}`,
  }
  for (const [name, start] of Object.entries(starts)) {
    const path = user.write(name, start)
    truncateSync(path, { 'a.xml': 2e8, 'a.pkl': 2e7 }[name] ?? 4e8)
    const { isPartial, samples } = await previewDataset(user.db, { paths: [path] }, quietly)
    expect([isPartial, samples >= 299 && samples <= 300], name).toEqual([true, true])
  }
})

test('workbooks and pickles that would unpack past the limits are refused', async () => {
  const user = desk()
  const { write } = user
  // Its last part declares a size that so many packed bytes could have.
  const swollen = workbook([['image', 'expression']], { 'xl/styles.xml': randomBytes(4e5).toString('hex') })
  swollen.writeUInt32LE(3e8, swollen.lastIndexOf('PK\x01\x02') + 24)
  await expect(user.import(write('a.xlsx', swollen))).rejects.toThrow('unpacked, holds 301 MB; the limit is 200 MB')
  const far = {
    'xl/worksheets/sheet1.xml':
      '<worksheet><sheetData><row r="999999"><c r="XFD999999"><v>1</v></c></row></sheetData></worksheet>',
  }
  await expect(user.import(write('b.xlsx', workbook([], far)))).rejects.toThrow('the limit is 10,000,000')
  await expect(user.import(write('c.xlsx', swollen.subarray(0, 200)))).rejects.toThrow('cut short')
  await expect(user.import(write('self.pkl', '(lp0\ng0\na.'))).rejects.toThrow('100 levels')
})

test("a large workbook's preview has its first rows, with their shared texts", async () => {
  const user = desk()
  const texts = [
    'image',
    'expression',
    'a.png',
    ...Array.from({ length: 11_000 }, (_, at) => `${at} ${'x'.repeat(900)}`),
  ]
  const row = (at, ...indices) =>
    `<row r="${at}">${indices.map((index, column) => `<c r="${'AB'[column]}${at}" t="s"><v>${index}</v></c>`).join('')}</row>`
  const rows = Array.from({ length: 20_000 }, (_, at) => row(at + 2, 2, 3 + (at >> 1)))
  const path = user.write(
    'a.xlsx',
    workbook([], {
      'xl/worksheets/sheet1.xml': `<worksheet><dimension ref="A1:B20001"/><sheetData>${row(1, 0, 1)}${rows.join('')}</sheetData></worksheet>`,
      'xl/sharedStrings.xml': `<sst>${texts.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`,
    }),
  )
  expect(await previewDataset(user.db, { paths: [path] }, quietly)).toMatchObject({
    isPartial: true,
    samples: 300,
    examples: [{ expression: texts[3] }],
  })
})

test.each([
  ['a list', '](}K1K1s}K1K2se(}K1K3se.', [{ 49: 49 }, { 49: 50 }]],
  ['a list under a key', '}(K1K2K3](}K1K1s}K1K2se(}K1K3seu.', { 49: 50, 51: [{ 49: 49 }, { 49: 50 }] }],
  [
    'a list that may have either of two holders',
    '}(K1}K3](}K1K1s}K1K2se(}K1K3seu.',
    { 49: {}, 51: [{ 49: 49 }, { 49: 50 }, { 49: 51 }] },
  ],
])("a pickle's start is read as far as it is certain: %s", (_, pickle, expected) => {
  expect(new PickleReader(Buffer.from(pickle), 'a.pkl').read(0)).toEqual(expected)
})

test('an XML file past the limit is refused', async () => {
  const user = desk()
  const path = user.write('a.xml', '<set>')
  truncateSync(path, 400_000_000)
  await expect(previewDataset(user.db, { paths: [path] }, quietly)).rejects.toThrow('400 MB; the limit is 200 MB')
})

// Each file declares so much in its footer, and holds far less.
test.each([
  ['many-rows', 'past the limit of 1,000,000 rows'],
  ['large-group', 'unpacked, holds 3,000 MB; the limit is 2,000 MB'],
])('a parquet file past a limit is refused by its footer: %s', async (name, message) => {
  await expect(desk().import(fixture('benchmarks', `${name}.parquet`))).rejects.toThrow(message)
})
