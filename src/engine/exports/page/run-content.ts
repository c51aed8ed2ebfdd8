import { accuracyChart } from '../../../charts/accuracy-chart.ts'
import { findingChart } from '../../../charts/finding-chart.ts'
import { firstBars, RUN_CHARTS } from '../../../charts/run-charts.ts'
import type { Chart } from '../../../contract/charts.ts'
import { labelled } from '../../../contract/figure-labels.ts'
import { type ComparisonFilter, filterFromText, filterToText } from '../../../contract/filter.ts'
import { detailsOf, LEADS_TEXT } from '../../../contract/finding-text.ts'
import type { Findings } from '../../../contract/findings.ts'
import { InputError } from '../../../core/errors.ts'
import { textOf } from '../../../core/facets/facet.ts'
import { FACETS } from '../../../core/facets/facets.ts'
import { formatCount, formatPercent, plural } from '../../../core/format.ts'
import { warningsOf } from '../../../core/runs/warnings.ts'
import { range, ruleText } from '../../../core/scoring/figures.ts'
import { STANDARD_RULE } from '../../../core/scoring/score.ts'
import { breakDown } from '../../analysis/breakdown.ts'
import { compareRuns } from '../../analysis/compare-runs.ts'
import { findingsOf } from '../../analysis/findings/findings.ts'
import { scoreRun } from '../../analysis/score-run.ts'
import { findCompared, sharedSamples } from '../../analysis/shared-samples.ts'
import { comparisonTables } from '../../analysis/tables/comparison.ts'
import { masksInWords } from '../../analysis/tables/masks.ts'
import type { SampleIndex } from '../../browse/sample-index.ts'
import { selectsByResults } from '../../runs/choose-samples.ts'
import type { Database } from '../../store/database.ts'
import { findDataset } from '../../store/datasets.ts'
import { findRun, type Run } from '../../store/runs.ts'
import type { PageContent, Section } from './content.ts'
import { probeSections } from './probe-section.ts'

const MOST_BARS = 12
const LETTERS = 'ABCDEF'

function findingSections(index: SampleIndex, heading: string, found: Findings): Section[] {
  const findings = found.findings.map((finding) => ({
    sentence: finding.sentence,
    details: detailsOf(finding),
    chart: findingChart(finding, found),
    label: `Where ${finding.where}`,
    sampleIds: [...index.ids({ ...filterFromText(finding.filter), run: found.run.id })],
    examples: finding.examples,
  }))
  const leads = { heading: LEADS_TEXT, sentences: found.leads.map(({ sentence }) => sentence), isFolded: true }
  return [{ heading, findings, notes: [found.summary, ...found.notes] }, ...(found.leads.length > 0 ? [leads] : [])]
}

const warningsOn = ({ record, warnings }: Run): string[] => [...(record ? warningsOf(record) : []), ...warnings]

/** One bar says nothing. */
const isTelling = (chart: Chart | null): chart is Chart => !!chart && (chart.kind !== 'bars' || chart.bars.length > 1)

/** The figures are those of the whole run. A filter narrows the gallery alone. */
export function runContent(db: Database, index: SampleIndex, runId: number, filter: ComparisonFilter): PageContent {
  const stored = findRun(db, runId)
  const { id, name, datasetId } = stored
  const run = { ...scoreRun(db, id), id, name }
  const { accuracy, correct, scored, interval, caveats, pointAccuracy } = run
  const breakdown = breakDown(db, id)
  const measure = pointAccuracy === null ? `at ${ruleText(STANDARD_RULE)}` : 'for points inside the ground-truth box'
  const spread = interval ? `; 95% interval ${range(interval)}` : ''
  const { run: _, dataset, sort, ...conditions } = filter
  const narrowing = decodeURIComponent(filterToText(conditions))
  const verdicts = index.select({ ...filter, run: id }).valuesOf('verdict')
  const byVerdict = Map.groupBy(verdicts, ({ value }) => value)
  return {
    title: labelled(name, caveats),
    subtitle: `A run on ${findDataset(db, datasetId).name}`,
    sections: [
      {
        heading: 'Accuracy',
        sentences: [
          scored > 0
            ? `${formatPercent(accuracy)} of the answers are right ${measure} (${formatCount(correct)} of ${formatCount(scored)}${spread}).`
            : 'No labelled sample is finished.',
          ...(run.masks > 0 ? [masksInWords(run)] : []),
        ],
        notes: [
          ...new Set([...caveats.map(({ text }) => text), ...warningsOn(stored)]),
          ...(narrowing
            ? [`The figures are of the whole run. The gallery has only samples that pass ${narrowing}.`]
            : []),
        ],
      },
      ...findingSections(index, 'Findings', findingsOf(db, { runId: id })),
      ...probeSections(db, [id]),
      {
        heading: 'Breakdowns',
        charts: Object.values(RUN_CHARTS)
          .map((chartOf) => chartOf(run, breakdown))
          .filter(isTelling)
          .map((chart) => firstBars(chart, MOST_BARS)),
        isFolded: true,
      },
    ],
    answerers: [{ runId: id, label: name }],
    groups: {
      heading: FACETS.verdict.label,
      members: new Map(
        ['wrong', 'correct', 'unscored'].map((verdict) => [
          textOf(FACETS.verdict, verdict).label,
          byVerdict.get(verdict)?.map(({ sampleId }) => sampleId) ?? [],
        ]),
      ),
    },
  }
}

function whoIsRight(names: readonly string[], isRight: readonly boolean[]): string {
  const right = names.filter((_, at) => isRight[at])
  if (right.length === 0) return 'Wrong in all'
  if (right.length === names.length) return 'Right in all'
  return right.length === 1 ? `Only ${right[0]}` : 'Right in some'
}

export function comparisonContent(
  db: Database,
  index: SampleIndex,
  runIds: readonly number[],
  filter: ComparisonFilter,
): PageContent {
  const comparison = compareRuns(db, runIds, STANDARD_RULE, filter)
  if (comparison.shared === 0) throw new InputError('These runs share no labelled sample that all have finished.')
  const { runs } = sharedSamples(db, findCompared(db, runIds), STANDARD_RULE, filter)
  const names = runs.map(({ run }) => run.name)
  const cells = new Map(
    [...names.map((name) => `Only ${name}`), 'Right in some', 'Wrong in all', 'Right in all'].map((cell) => [
      cell,
      [] as number[],
    ]),
  )
  for (const [row, id] of runs[0]?.sampleIds.entries() ?? []) {
    const isRight = runs.map(({ correct }) => correct[row] === 1)
    cells.get(whoIsRight(names, isRight))?.push(id)
  }
  const [runId = 0, ...otherIds] = runIds
  const { withoutErrors, ...conditions } = filter
  // A search among samples that results chose would find the choice.
  const searched = selectsByResults(conditions) ? [] : otherIds
  return {
    title: comparison.runs.map(({ name, caveats }) => labelled(name, caveats)).join(' against '),
    subtitle: `A comparison on ${plural(comparison.shared, 'shared sample')} of ${findDataset(db, findRun(db, runId).datasetId).name}`,
    sections: [
      {
        heading: 'Accuracy',
        sentences: [...comparison.pairs, ...comparison.maskPairs].map(({ sentence }) => sentence),
        charts: [accuracyChart(comparison)],
        notes: [
          ...comparison.caveats.map(({ text }) => text),
          ...runs.flatMap(({ run }) => warningsOn(run).map((warning) => `${run.name}: ${warning}`)),
        ],
      },
      ...searched.flatMap((versusId, at) =>
        findingSections(
          index,
          `Where ${names[0]} and ${names[at + 1]} differ`,
          findingsOf(db, { runId, versusId, filter: conditions }),
        ),
      ),
      ...probeSections(db, runIds),
      // A config names servers and folders.
      { heading: 'Tables', tables: comparisonTables({ ...comparison, configDifferences: [] }), isFolded: true },
    ],
    answerers: runs.map(({ run }, at) => ({
      runId: run.id,
      label: run.name,
      letter: LETTERS.charAt(at),
    })),
    groups: { heading: 'Who is right', members: cells },
  }
}
