// The search for findings on the real splits: its false alarms, its power beside sliceline, and its speed.
// node bench/findings.ts [null|planted|speed]...   SLICELINE_PYTHON names a Python that has the sliceline package.
import { spawnSync } from 'node:child_process'
import { randomFillSync } from 'node:crypto'
import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { loadavg, tmpdir } from 'node:os'
import { join } from 'node:path'
import { BREAKDOWNS } from '../src/core/facets/facets.ts'
import { GroupSearch } from '../src/core/findings/search.ts'
import { seededRandom } from '../src/core/random.ts'
import { findingsOf } from '../src/engine/analysis/findings/findings.ts'
import { habitsOf } from '../src/engine/analysis/findings/habits.ts'
import { Population } from '../src/engine/analysis/findings/population.ts'
import { clusterTargets } from '../src/engine/browse/look-columns.ts'
import { prepareColumns, SampleIndex } from '../src/engine/browse/sample-index.ts'
import { importDataset } from '../src/engine/datasets/import-dataset.ts'
import { openDatabase } from '../src/engine/store/database.ts'
import { saveEmbedding } from '../src/engine/store/embeddings.ts'
import { hasSharedData, sharedData } from '../test/support/shared-data.ts'

if (!hasSharedData) process.exit(0)
const parts = process.argv.length > 2 ? process.argv.slice(2) : ['null', 'planted', 'speed']
const folder = mkdtempSync(join(tmpdir(), 'groundscope-findings-'))
const db = openDatabase(folder)
const { datasetId } = await importDataset(db, { name: 'splits', paths: [sharedData('splits')] }, () => {})
const rowsById = new Map(
  db
    .prepare('SELECT id, image_id AS image, truth FROM samples')
    .all()
    .map((row) => [row.id, row]),
)
const populationOf = (filter, isKept = () => true) => new Population(db, { dataset: datasetId, ...filter }, isKept)
const normal = (random) => Math.sqrt(-2 * Math.log(1 - random())) * Math.cos(2 * Math.PI * random())
const percent = (part, whole) => `${((100 * part) / whole).toFixed(1)}%`

/** Draws who fails. Luck is normal, and these shares of it are the image's and the target's. */
function failuresOn({ ids }, { ofImage, ofTarget }) {
  const keys = (keyOf) => {
    const numbers = new Map()
    return ids.map((id) => numbers.get(keyOf(id)) ?? numbers.set(keyOf(id), numbers.size).size - 1)
  }
  const images = keys((id) => rowsById.get(id).image)
  const targets = keys((id) => `${rowsById.get(id).image} ${rowsById.get(id).truth}`)
  const [imageWeight, targetWeight, ownWeight] = [ofImage, ofTarget, 1 - ofImage - ofTarget].map(Math.sqrt)
  return (random, chanceAt) => {
    const [byImage, byTarget] = [[], []]
    return Int8Array.from(ids, (_, at) => {
      byImage[images[at]] ??= normal(random)
      byTarget[targets[at]] ??= normal(random)
      const luck = imageWeight * byImage[images[at]] + targetWeight * byTarget[targets[at]] + ownWeight * normal(random)
      // Within 0.0002 of the normal distribution function.
      return Number(1 / (1 + Math.exp(-1.5976 * luck - 0.070566 * luck ** 3)) < chanceAt(at))
    })
  }
}

const USUAL_LUCK = { ofImage: 0.25, ofTarget: 0.375 }
const LUCKS = { none: { ofImage: 0, ofTarget: 0 }, shared: USUAL_LUCK, 'whole images': { ofImage: 1, ofTarget: 0 } }

function falseAlarms() {
  const testA = { split: ['refcoco_testA'] }
  const firstImages = new Set([...new Set(populationOf(testA).ids.map((id) => rowsById.get(id).image))].slice(0, 80))
  const populations = [
    [populationOf(testA, (id) => firstImages.has(rowsById.get(id).image)), 1000],
    [populationOf(testA), 500],
    [populationOf({}), 100],
  ]
  console.log('\nRuns with no weak group that show a finding\nsamples\tluck\truns\t50% right\t90% right\ttwo runs')
  for (const [population, runs] of populations) {
    const { ids, rows, images, samples, results } = population
    const search = new GroupSearch(population.conditions(), ids.length)
    const truths = [...ids].map((id) => JSON.parse(rowsById.get(id).truth)[0])
    /** A wrong answer is the ground-truth box of any other sample, so answers lean no way that the truth does not. */
    const hasHabit = (values, random) => {
      for (const [at, row] of rows.entries()) {
        const other = values[at] ? Math.floor(random() * rows.length) : at
        results.boxes.set(row, [truths[other]], samples.sizeIn(rows[other]))
      }
      return habitsOf(db, 0, population, values).length > 0
    }
    for (const [name, luck] of Object.entries(LUCKS)) {
      const [draw, random] = [failuresOn(population, luck), seededRandom(1)]
      const shareOf = (shows) => percent(Array.from({ length: runs }).filter(shows).length, runs)
      const single = (chance) => () => {
        const values = draw(random, () => chance)
        return search.run({ values, images, isPaired: false }).found.length > 0 || hasHabit(values, random)
      }
      const paired = () => {
        const other = draw(random, () => 0.2)
        const values = draw(random, () => 0.1).map((fails, at) => other[at] - fails)
        return search.run({ values, images, isPaired: true }).found.length > 0
      }
      console.log([ids.length, name, runs, shareOf(single(0.5)), shareOf(single(0.1)), shareOf(paired)].join('\t'))
    }
  }
}

const WORDS_GIVEN = 20
const TRIALS = 6
const USUAL_FAILURES = 0.15

/** Both searches are judged on groups that both can express: one or two values of facets, or frequent words. */
function planted() {
  const population = populationOf({ split: ['refcoco_val'] })
  const { ids, rows, images, samples } = population
  const words = population
    .conditions()
    .filter(({ filter }) => /^"\S+"$/.test(filter.words ?? ''))
    .sort((a, b) => b.rows.length - a.rows.length)
    .slice(0, WORDS_GIVEN)
    .map(({ rows: own }) => new Set(own))
  const { wording, ...single } = samples.facets.byName
  const flags = [
    ...['position', 'colour', 'order', 'relation'].map((kind) =>
      Array.from(rows, (row) => Number(wording.has(row, kind))),
    ),
    ...words.map((own) => Array.from(rows, (_, at) => Number(own.has(at)))),
  ]
  const facets = BREAKDOWNS.flatMap((name) =>
    single[name] ? [Array.from(rows, (row) => single[name].codes[row])] : [],
  )
  const columns = [...facets.filter((column) => new Set(column).size > 1), ...flags]
  const atoms = columns.flatMap((column) =>
    (flags.includes(column) ? [1] : [...new Set(column)]).map((value) =>
      [...ids.keys()].filter((at) => column[at] === value),
    ),
  )
  const [draw, random] = [failuresOn(population, USUAL_LUCK), seededRandom(2)]
  const any = () => atoms[Math.floor(random() * atoms.length)]
  const groupOf = (share, isPair) => {
    for (;;) {
      const [first, second] = [any(), isPair && new Set(any())]
      const group = second ? first.filter((at) => second.has(at)) : first
      const isProper = !second || group.length < 0.7 * Math.min(first.length, second.size)
      if (isProper && Math.abs(Math.log(group.length / ids.length / share)) < 0.25) return new Set(group)
    }
  }
  const cells = [0.02, 0.05, 0.15].flatMap((share) => [0.1, 0.2, 0.4].map((depth) => ({ share, depth })))
  const trials = [...cells, { share: 0, depth: 0 }].flatMap((cell) =>
    Array.from({ length: TRIALS }, (_, number) => {
      const group = cell.share ? groupOf(cell.share, number % 2 === 1) : new Set()
      return { cell, group, values: draw(random, (at) => USUAL_FAILURES + (group.has(at) ? cell.depth : 0)) }
    }),
  )
  const answers = {
    groundscope: trials.map(({ values }) => {
      const start = process.cpuUsage()
      const { found } = new GroupSearch(population.conditions(), ids.length).run({ values, images, isPaired: false })
      const { user, system } = process.cpuUsage(start)
      return { groups: found.map((group) => [...group.rows]), seconds: (user + system) / 1e6 }
    }),
    ...bySliceline(columns, trials),
  }
  console.log(`\nPlanted in ${ids.length} samples; found of ${TRIALS}, by share of the samples and points of depth`)
  console.log(
    ['', ...cells.map(({ share, depth }) => `${100 * share}%/${100 * depth}`), 'found', 'false', 'CPU s'].join('\t'),
  )
  for (const [name, own] of Object.entries(answers)) {
    const judged = trials.map(({ cell, group }, number) => {
      const shared = own[number].groups.map((places) => [places.filter((at) => group.has(at)).length, places.length])
      const matches = ([both, size]) => both / (size + group.size - both) >= 0.5
      // A part of the planted group is not false, and nor is a group that holds most of it.
      const isFalse = ([both, size]) => both < size / 2 && both <= group.size / 2
      return { cell, isFound: shared.some(matches), falses: shared.filter(isFalse).length }
    })
    const found = (some) => some.filter(({ isFound }) => isFound).length
    const seconds = own.map((each) => each.seconds).sort((a, b) => a - b)[own.length >> 1]
    const byCell = cells.map((cell) => found(judged.filter((each) => each.cell === cell)))
    const falses = judged.reduce((sum, each) => sum + each.falses, 0)
    console.log([name, ...byCell, found(judged), falses, seconds.toFixed(2)].join('\t'))
  }
}

function bySliceline(columns, trials) {
  const python = process.env.SLICELINE_PYTHON
  if (!python) return console.log('Set SLICELINE_PYTHON to compare with sliceline.')
  const [input, output] = ['in.json', 'out.json'].map((name) => join(folder, name))
  writeFileSync(input, JSON.stringify({ columns, errors: trials.map(({ values }) => [...values]) }))
  spawnSync(python, [join(import.meta.dirname, 'support/run_sliceline.py'), input, output], { stdio: 'inherit' })
  if (!existsSync(output)) throw new Error('sliceline gave no answer.')
  return JSON.parse(readFileSync(output, 'utf8'))
}

/** The splits three times over, cut to 150,000, with two runs that have real weak groups and habits. */
function speed() {
  const step = rowsById.size
  db.exec(`
    INSERT INTO datasets (id, name) VALUES (2, 'large');
    CREATE TEMP TABLE copies AS SELECT value AS copy FROM json_each('[1, 2, 3]');
    INSERT INTO images (id, dataset_id, name, width, height)
      SELECT id + copy * ${step}, 2, copy || name, width, height FROM copies CROSS JOIN images;
    INSERT INTO samples (dataset_id, source_id, image_id, expression, truth, split)
      SELECT 2, copy || source_id, image_id + copy * ${step}, expression, truth, split FROM copies CROSS JOIN samples LIMIT 150000;
    INSERT INTO runs (id, name, dataset_id, dataset_fingerprint) VALUES (1, 'a', 2, ''), (2, 'b', 2, '');
    INSERT INTO results (run_id, sample_id, outcome, prediction, iou, correct)
      SELECT run, id, 'chosen', iif(hit, truth, json_replace(truth, '$[0].x1', 0)), hit, hit FROM (
        SELECT runs.id AS run, samples.id, truth, (samples.id * 2654435761 + runs.id * 40503 * samples.id) % 1009
          > 100 + runs.id * (2 * length(expression) + 150 * (expression LIKE '%second%') + 80 * (truth ->> '$[0].y1' > 200)) AS hit
        FROM runs CROSS JOIN samples WHERE samples.dataset_id = 2)`)
  const measure = (label, work) => {
    const [clock, cpu] = [performance.now(), process.threadCpuUsage()]
    const { findings, groups } = work() ?? {}
    const { user, system } = process.threadCpuUsage(cpu)
    const times = `${(performance.now() - clock).toFixed(0)} ms by the clock, ${((user + system) / 1000).toFixed(0)} ms of the main thread's CPU`
    console.log(`${label}\t${times}\t${findings ? `${findings.length} findings among ${groups} groups` : ''}`)
  }
  console.log(`\n150,000 samples, load ${loadavg()[0].toFixed(1)}`)
  measure('no saved columns', () => findingsOf(db, { runId: 1 }))
  prepareColumns(db, { datasetId: 2, runId: 2 })
  for (const runId of [2, 1, 2]) measure('one run', () => findingsOf(db, { runId }))
  measure('two runs', () => findingsOf(db, { runId: 1, versusId: 2 }))

  // The worst case for look-alikes: a target of its own for every sample, with a random embedding.
  db.exec("UPDATE samples SET truth = json_replace(truth, '$[0].x2', 5000 + id) WHERE dataset_id = 2")
  const targets = db.prepare('SELECT id, image_id AS image, truth FROM samples WHERE dataset_id = 2').all()
  db.transaction(() => {
    for (const { image, truth } of targets) saveEmbedding(db, image, truth, randomFillSync(new Int8Array(768)))
  })()
  measure('groups of look-alikes', () => clusterTargets(db, 2))
  const index = new SampleIndex(db)
  for (const [at, { id: like }] of targets.slice(0, 4).entries())
    measure(at === 0 ? 'more like this, first' : 'more like this', () => void index.ids({ dataset: 2, like }))
}

try {
  for (const part of parts) ({ null: falseAlarms, planted, speed })[part]()
} finally {
  db.close()
  rmSync(folder, { recursive: true })
}
