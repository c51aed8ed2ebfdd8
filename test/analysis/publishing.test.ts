import { spawnSync } from 'node:child_process'
import { readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'csv-parse/sync'
import { XMLParser, XMLValidator } from 'fast-xml-parser'
import { parseHTML } from 'linkedom'
import { expect, test } from 'vitest'
import { drawChart } from '../../src/charts/draw/draw-chart.ts'
import { reportOf } from '../../src/cli/commands/report.ts'
import { PAPER_SPLITS } from '../../src/core/scoring/published.ts'
import { compareRuns } from '../../src/engine/analysis/compare-runs.ts'
import { drawPanel } from '../../src/engine/analysis/figures/draw-panel.ts'
import { paper, webPage } from '../../src/engine/analysis/figures/media.ts'
import { chartOf } from '../../src/engine/analysis/figures/named-charts.ts'
import { writeFigure } from '../../src/engine/analysis/figures/write-figure.ts'
import { accuracyTables } from '../../src/engine/analysis/tables/accuracy.ts'
import { comparisonTables } from '../../src/engine/analysis/tables/comparison.ts'
import { latexText } from '../../src/engine/analysis/tables/latex-text.ts'
import { paperTables } from '../../src/engine/analysis/tables/paper.ts'
import { renderTables } from '../../src/engine/analysis/tables/render.ts'
import { drawSet } from '../../src/engine/browse/draw-set.ts'
import { setComparisonTable, setTables } from '../../src/engine/exports/review-tables.ts'
import { applyChange } from '../../src/engine/review/apply-change.ts'
import { compareSets, reportSet } from '../../src/engine/review/set-report.ts'
import { membersOf } from '../../src/engine/store/review-sets.ts'
import { reviewerNamed } from '../../src/engine/store/reviewers.ts'
import { cli } from '../support/cli.ts'
import { sharedCupsEngine } from '../support/engine.ts'
import { scratchFolder } from '../support/scratch.ts'
import { finishRun } from '../support/seed.ts'

const engine = sharedCupsEngine({ images: 4 })
const AWKWARD = 'τ≥0.5 <b>&"né" 猫🙂 $x_1^2$ 100%~#{\\}'
const LONG = 'qwen2.5-vl-72b-instruct_owlv2-large_attentive_thr0.05_nms0.5_seed1234567890abcdefghijklmnop'

/** Three repeats, of which the last also finds "the smaller cup", and a worse run. The paper's splits and one more. */
async function published() {
  const { context, server, api } = await engine()
  const { db } = context
  db.prepare('UPDATE samples SET split = ? ->> ((id - 1) % 9)').run(JSON.stringify([...PAPER_SPLITS, 'mine']))
  const base = await finishRun(context, { name: 'base', patches: [server.config] })
  const from = (name, patch, request) => finishRun(context, { name, from: base, patches: [patch], ...request })
  const second = await from('second', { repeat: 1 })
  const worse = await from(AWKWARD, { selector: { model: 'contrary' } })
  server.intercept = ({ stage, prompt }) => (stage === 'select' && /smaller/.test(prompt) ? 'Answer: 1' : undefined)
  const third = await from('third', { repeat: 2 })
  return { context, api, db, from, base, second, third, worse }
}

test('one table has the runs by splits, the best in bold, and the spread of repeats; its mean is that of compare', async () => {
  const { context, db, api, base, second, third, worse } = await published()
  const options = { runIds: [base, second, worse], paper: true, intervals: true }
  const records = parse(await api.analysis.table({ ...options, format: 'csv' }))
  const cell = (row, column) => records.find((record) => row.test(record[1]) && record[2] === column)?.[3]
  // Of this split's two samples, one is right in every repeat and the other in the third alone.
  expect(cell(/^base, 3 repeats \(subset\)$/, 'refcoco_testB')).toBe('66.7')
  expect(cell(/^base, 3 repeats.*: standard deviation$/, 'refcoco_testB')).toBe('28.9')
  expect(cell(/^base, 3 repeats.*: best$/, 'refcoco_testB')).toBe('yes')
  expect(cell(/^τ.*: best$/, 'mean of 8')).toBeUndefined()
  expect(cell(/^GroundingAgent \(published\)$/, 'mean of 8')).toBe('65.1')
  expect(cell(/^second/, 'refcoco_val')).toBeUndefined()
  expect(await api.analysis.table({ ...options, paper: false, format: 'markdown' })).toMatch(
    /^(?!.*published).*\*\*66\.7 ± 28\.9\*\*/s,
  )

  const { runs, repeats } = compareRuns(db, [worse, base, second, third])
  expect(runs[0].meanOverSplits).toBe(reportOf(context, worse).meanOverSplits)
  expect(cell(/^τ.*\)$/, 'mean of 8')).toBe((100 * runs[0].meanOverSplits).toFixed(1))
  expect(repeats).toEqual([reportOf(context, base).repeats])
  expect(repeats[0]).toMatchObject({ mean: expect.closeTo(1.4 / 3), deviation: expect.closeTo(0.11547, 4) })
})

const hasLatex = spawnSync('pdflatex', ['--version']).status === 0

test.skipIf(!hasLatex)('every table compiles with booktabs, graphicx and amssymb, and fits 7 inches', async () => {
  const { context, db, api, from, base, second, third, worse } = await published()
  const long = await from(LONG, { prompts: { answerOne: `${AWKWARD} Answer: <number>` } })
  const told = await from('[told]', { oracle: 'query' })
  const { runId: trial } = await api.runs.start({ name: '*trial', from: base, control: 3, patches: [{ repeat: 3 }] })
  await context.runner.jobOf(trial)?.ended
  db.exec('UPDATE results SET mask_iou = iou, mask_union = 100')
  const ids = [base, second, third, worse, long, told]
  const reports = ids.map((id) => reportOf(context, id))
  // At the official sizes, where counts are widest.
  const large = reports.map((report) => ({
    ...report,
    splits: report.splits
      .slice(0, 8)
      .map((split) => ({ ...split, scored: split.fullSize, complete: true, interval: [0.655, 0.687] })),
  }))
  const forPrint = accuracyTables(large, { paper: true, intervals: true, isForPrint: true })
  const anySign = Array.from({ length: 0x2800 }, (_, code) => String.fromCodePoint(code)).filter(
    (sign) => !latexText(sign).includes('U+'),
  )
  const set = drawSet(db, { name: AWKWARD.slice(0, 80), filter: { run: long }, size: 10, seed: 0 })
  const sampleIds = membersOf(db, set.id).map(({ sampleId }) => sampleId)
  for (const [count, kind] of ['person', 'person', 'model'].entries()) {
    const { id: reviewerId } = reviewerNamed(db, `τ ${count}`, kind)
    const edits = [
      { kind: 'reviewed', sampleIds },
      { kind: 'tag', tagId: 1, sampleIds: sampleIds.slice(count + 3) },
    ]
    applyChange(db, { runId: long, reviewerId, edits })
  }
  const tables = [
    ...forPrint,
    ...setTables(reportSet(db, set.id)),
    setComparisonTable(compareSets(db, set.id, set.id)),
    ...paperTables(reports),
    ...[ids, [trial, base]].flatMap((runs) => comparisonTables(compareRuns(db, runs))),
    { title: AWKWARD, rows: [], notes: [anySign.join(' '), LONG.repeat(3), '猫'.repeat(200)] },
    { title: LONG, rows: [Array(30).fill(LONG), Array(30).fill('-1.0')], notes: [] },
  ]
  const folder = scratchFolder()
  const document = String.raw`\documentclass[twocolumn]{article}
\setlength{\textwidth}{7in}\setlength{\textheight}{9in}\setlength{\oddsidemargin}{-0.25in}
\usepackage{booktabs,graphicx,amssymb}
\let\fit\resizebox\renewcommand{\resizebox}[3]{\sbox0{#3}\typeout{NATURAL \the\wd0}\fit{#1}{#2}{#3}}
\begin{document}
${renderTables(tables, 'latex')}
\end{document}`
  writeFileSync(join(folder, 'tables.tex'), document)
  const { status, stdout } = spawnSync('pdflatex', ['-interaction=nonstopmode', '-halt-on-error', 'tables.tex'], {
    cwd: folder,
    encoding: 'utf8',
  })
  expect(status, stdout.slice(-1500)).toBe(0)
  const log = readFileSync(join(folder, 'tables.log'), 'latin1')
  expect(log.match(/^(Overfull \\hbox|Missing character).*/gm)).toBeNull()
  // None but the last, of thirty columns, needs to be scaled by more than a tenth.
  const widths = [...log.matchAll(/^NATURAL ([\d.]+)pt/gm)].map(([, width]) => Number(width))
  expect(widths).toHaveLength(tables.filter(({ rows }) => rows.length > 0).length)
  expect(Math.max(...widths.slice(0, -1))).toBeLessThan((7 * 72.27) / 0.9)
  expect(latexText('τ ≥ é 猫')).toBe("$\\tau$ $\\geq$ \\'{e} {[}U+732B]")
})

async function textsIn(drawn) {
  const svg = Buffer.from((await writeFigure(drawn, 'svg')).bytes).toString()
  expect(XMLValidator.validate(svg)).toBe(true)
  expect(svg).not.toMatch(/NaN|undefined|light-dark/)
  const parser = new XMLParser({ htmlEntities: true, parseTagValue: false })
  return { svg, texts: parser.parse(svg).svg.g.flatMap((group) => group.text ?? []) }
}

test('charts and panels are drawn from the figures of the report, with names as text', async () => {
  const { context, db, base, worse } = await published()
  const chart = (kind, ...runIds) => chartOf(db, { kind, runIds })
  expect(chart('funnel', base).bars.map(({ label, text }) => `${label} ${text}`)).toEqual([
    'All samples 100.0',
    'Not detected −20.0',
    'Rejected −20.0',
    'Wrong pick −20.0',
    'Correct 40.0',
  ])
  expect(chart('accuracy', worse, base).bars).toMatchObject(
    [worse, base].map((id) => reportOf(context, id)).map(({ accuracy, interval }) => ({ value: accuracy, interval })),
  )
  expect(chart('accuracy', worse, base).bars[1].colour).toEqual(chart('misses', base).bars[0].colour)
  expect(() => chart('coverage', base)).toThrow('nothing to show')
  expect(() => chart('constructor', base)).toThrow('There is no chart "constructor"')
  for (const kind of ['funnel', 'misses', 'split', 'category', 'size', 'length', 'wording', 'threshold', 'recall']) {
    const { svg, texts } = await textsIn(drawChart(chart(kind, worse), paper()))
    expect(svg).toContain('width="238pt"')
    expect(texts.join(' ')).toContain('τ≥0.5 <b>&"né"')
  }
  const { svg, texts } = await textsIn(await drawPanel(db, { runIds: [base, worse], sampleIds: [1, 3] }))
  expect(texts).toEqual(expect.arrayContaining(['“the smaller <b>cup</b>”', '✓ Correct, IoU 1.00']))
  // Four images with two boxes each and the key, every box on its dark edge.
  expect([/<image /g, /stroke="#000000"/g].map((tag) => svg.match(tag).length)).toEqual([4, 10])
})

test('every kind of chart keeps names as text, in an SVG and in a page that loads nothing', async () => {
  const name = `</title></svg><script>$& ${AWKWARD}\u0000\ud800`
  const colour = ['#0072b2', '#56b4e9']
  const framed = { title: name, axis: name, notes: [name] }
  const points = [{ x: 0.5, y: 0.5, hint: name }]
  const charts = [
    { kind: 'bars', bars: [{ label: name, value: 0.5, interval: [0.2, 0.7], hint: name, key: name, colour }] },
    { kind: 'lines', x: { label: name, scale: 'log' }, lines: Array(6).fill({ label: name, colour, points }) },
    { kind: 'heat', columns: [{ label: name }], rows: [{ label: name, counts: [3] }] },
    { kind: 'histogram', bins: [{ from: 0, to: 0.5, count: 3, colour, hint: name }] },
  ].map((chart) => ({ ...framed, ...chart }))
  for (const chart of charts) {
    expect((await textsIn(drawChart(chart, paper()))).texts.join(' ')).toContain('</title></svg><script>$&')
    const page = Buffer.from((await writeFigure(drawChart(chart, webPage()), 'html')).bytes).toString()
    const { document } = parseHTML(page)
    expect(document.querySelectorAll('script, b, [href], [src]')).toHaveLength(0)
    expect(document.querySelector('svg').textContent).toContain('</title></svg><script>$&')
    expect(page).toContain('light-dark(#0072b2, #56b4e9)')
  }
  // A heat map's labels stay where the sheet put them, beside their cells.
  expect(drawChart(charts[2], paper()).querySelectorAll('g[transform]')).toHaveLength(0)
})

test('a figure is saved as a PDF, which owns up to characters that its font lacks', async () => {
  const { context } = await published()
  const out = join(scratchFolder(), 'panel.pdf')
  const { json } = await cli(
    context.workspace,
    'figure',
    'panel',
    'base',
    AWKWARD,
    '--sample',
    '0/2',
    '--out',
    out,
    '--json',
  )
  expect(json.warnings).toEqual([expect.stringContaining('lacks 猫')])
  expect(readFileSync(out, 'latin1')).toMatch(
    /^%PDF.*\/MediaBox \[0 0 238 .*\/DCTDecode.*DejaVuSans|^%PDF.*DCTDecode.*\/MediaBox \[0 0 238 .*DejaVuSans/s,
  )
})
