// Imports beside an earlier commit's, on the same generated files; and the preview of files near their limits.

import { execFileSync } from 'node:child_process'
import { appendFileSync, mkdtempSync, rmSync, statSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { basename, join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { strToU8, zipSync } from 'fflate'
import { inTurns, sidesIn } from './support/earlier-commit.ts'
import { writeRelease } from './support/release.ts'

const ROWS = Number(process.env.BENCH_SAMPLES ?? 150_000)
const TURNS = Number(process.env.BENCH_TURNS ?? 3)
const scratch = mkdtempSync(join(tmpdir(), 'groundscope-'))

const boxOf = (id) => [(id % 4) * 150 + 5.25, 40.5, 135.5, 260]
const labelOf = (id) => ({
  id,
  image: `${id >> 3}.jpg`,
  expression: `thing ${id}`,
  bbox_xywh: boxOf(id),
  width: 640,
  height: 480,
})
const csvOf = (id) => `${id},${id >> 3}.jpg,thing ${id},${boxOf(id)},640,480`
const CSV_HEADER = 'id,image,expression,x,y,w,h,width,height'
const each = (make) => Array.from({ length: ROWS }, (_, id) => make(id))
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1]

function file(name, text) {
  writeFileSync(join(scratch, name), text)
  return join(scratch, name)
}

/** One call of a side's own engine function, in a process of its own. Its modules are loaded before the clock starts. */
function measured({ folder }, workspace, module, name, request) {
  const from = (path) => JSON.stringify(pathToFileURL(join(folder, 'src/engine', path)))
  const script = `
    import { ${name} } from ${from(`datasets/${module}.ts`)}
    import { openDatabase } from ${from('store/database.ts')}
    const db = openDatabase(${JSON.stringify(join(scratch, workspace))})
    const [started, before] = [performance.now(), process.cpuUsage()]
    await ${name}(db, ${JSON.stringify(request)}, () => {})
    const { user, system } = process.cpuUsage(before)
    const megabytes = process.resourceUsage().maxRSS / 1000
    console.log(JSON.stringify({ seconds: (performance.now() - started) / 1000, cpu: (user + system) / 1e6, megabytes }))`
  return JSON.parse(execFileSync(process.execPath, ['--input-type=module', '--eval', script]))
}

function compareImports(sides) {
  const lines = (make) => each((id) => JSON.stringify(make(id))).join('\n')
  const asDataset = (path) => ['import-dataset', 'importDataset', { name: 'd', paths: [path] }]
  writeRelease(join(scratch, 'refcoco'), Math.round(ROWS / 3))
  const miniGpt4 = each((id) => ({
    img_id: `${id >> 3}.jpg`,
    sents: `thing ${id}`,
    bbox: boxOf(id),
    width: 640,
    height: 480,
  }))
  const answers = file(
    'p.jsonl',
    lines((id) => ({ id, bbox_xywh: boxOf(id + Number(id % 7 < 3)), prompt: `v${id % 3}` })),
  )
  const imports = {
    refer: asDataset(join(scratch, 'refcoco')),
    minigpt4: asDataset(file('val.json', JSON.stringify(miniGpt4))),
    csv: asDataset(file('d.csv', `${CSV_HEADER}\n${each(csvOf).join('\n')}\n`)),
    jsonl: asDataset(file('d.jsonl', lines(labelOf))),
    predictions: ['predictions/import-predictions', 'importPredictions', { name: 'run', dataset: 'd', path: answers }],
  }
  for (const [name, call] of Object.entries(imports)) {
    const turns = new Map(sides.map((side) => [side, []]))
    inTurns(TURNS, sides, (side, turn) => {
      // The predictions answer the JSONL dataset.
      const workspace = `${name === 'predictions' ? 'jsonl' : name}-${sides.indexOf(side)}-${turn}`
      turns.get(side).push(measured(side, workspace, ...call))
    })
    const compared = (measure) =>
      sides.map((side) => median(turns.get(side).map((used) => used[measure])).toFixed(1)).join(' to ')
    console.log(`${name}: ${compared('seconds')} s; CPU ${compared('cpu')} s; ${compared('megabytes')} MB`)
  }
}

/** As Excel writes it, with its texts apart from the sheet. */
function largeWorkbook(note) {
  const ids = Array.from({ length: 340_000 }, (_, id) => id)
  const texts = ['image', 'expression', ...ids.flatMap((id) => [`${id}.jpg`, `${id} ${note}`])]
  const cell = (column, row) => `<c r="${'AB'[column]}${row + 1}" t="s"><v>${2 * row + column}</v></c>`
  const rows = ids.map((row) => `<row r="${row + 1}">${cell(0, row)}${cell(1, row)}</row>`)
  const type = 'http://schemas.openxmlformats.org/officeDocument/2006/relationships'
  return zipSync(
    {
      'xl/workbook.xml': strToU8(`<workbook xmlns:r="${type}"><sheets><sheet name="A" r:id="a"/></sheets></workbook>`),
      'xl/_rels/workbook.xml.rels': strToU8(
        `<Relationships><Relationship Id="a" Type="${type}/worksheet" Target="worksheets/a.xml"/></Relationships>`,
      ),
      'xl/worksheets/a.xml': strToU8(`<worksheet><sheetData>${rows.join('')}</sheetData></worksheet>`),
      'xl/sharedStrings.xml': strToU8(`<sst>${texts.map((text) => `<si><t>${text}</t></si>`).join('')}</sst>`),
    },
    { level: 1 },
  )
}

function timePreviews(side) {
  const note = 'x'.repeat(400)
  const json = (id) => JSON.stringify({ ...labelOf(id), note })
  const files = {
    'large.jsonl': ['', (id) => `${json(id)}\n`, ''],
    'large.json': ['{"data": {"rows": [', (id) => `${json(id)},`, `${json(-1)}]}}`],
    'large.pkl': ['(l', (id) => `(dVimage\nV${id >> 3}.jpg\nsVexpression\nV${note}\nsa`, '.'],
    'large.xml': ['<set>', (id) => `<row image="${id >> 3}.jpg"><expression>${note}</expression></row>`, '</set>'],
    'large.csv': [`${CSV_HEADER},note\n`, (id) => `${csvOf(id)},${note}\n`, ''],
  }
  const time = (path, size) => {
    const { seconds, cpu } = measured(side, 'previews', 'preview', 'previewDataset', { paths: [path] })
    console.log(
      `Preview of ${basename(path)}, ${size}: ${seconds.toFixed(2)} s; CPU ${cpu.toFixed(2)} s. Aim: 2 s with a worker's start.`,
    )
    rmSync(path)
  }
  time(file('large.xlsx', largeWorkbook(note)), '190 MB unpacked')
  for (const [name, [start, rowOf, end]] of Object.entries(files)) {
    const [path, megabytes] = [file(name, start), name.endsWith('xml') ? 190 : 400]
    for (let first = 0; statSync(path).size < megabytes * 1e6; first += 10_000)
      appendFileSync(path, Array.from({ length: 10_000 }, (_, at) => rowOf(first + at)).join(''))
    appendFileSync(path, end)
    time(path, `${megabytes} MB`)
  }
}

try {
  const sides = sidesIn(scratch)
  timePreviews(sides[1])
  compareImports(sides)
} finally {
  rmSync(scratch, { recursive: true, force: true })
}
