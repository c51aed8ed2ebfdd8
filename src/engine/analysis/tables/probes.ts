import { objectsInWords, skipsInWords, steadyInWords } from '../../../contract/probe-text.ts'
import type { ProbeReport } from '../../../contract/probes.ts'
import { formatCount } from '../../../core/format.ts'
import { BASELINES, type Baselines } from '../../../core/probes/baselines.ts'
import { PROBE_NAMES } from '../../../core/probes/probes.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { type LabelSet, labelsNote } from '../../../core/scoring/labels.ts'
import type { Table } from './table.ts'

/** The figures of one run or several, and then what they say of each. */
export function probeTables({ runs, notes }: { runs: readonly ProbeReport[]; notes: string[] }): [Table, ...Table[]] {
  const isOne = runs.length === 1
  const blocks = PROBE_NAMES.map((name) =>
    runs.flatMap(({ run, probes }) =>
      probes
        .filter((probe) => probe.name === name)
        .map((probe) => [
          isOne ? name : `${name}: ${run.name}`,
          formatCount(probe.samples),
          formatCount(probe.skipped),
          points(probe.sourceAccuracy),
          points(probe.accuracy),
          probe.difference === null ? NO_FIGURE : signedPoints(probe.difference),
          range(probe.interval, signedPoints),
          points(probe.sameAnswer),
          points(probe.chance?.accuracy),
        ]),
    ),
  ).filter(({ length }) => length > 0)
  const header = ['probe', 'samples', 'skipped', 'before', 'probed', 'change', '95% interval', 'same answer', 'chance']
  const figures: Table = {
    title: `Accuracy (%) of ${runs.map(({ run }) => run.name).join(', ')} under probes`,
    rows: [header, ...blocks.flat()],
    blocks: isOne ? [] : blocks.slice(1).map((_, at) => 1 + blocks.slice(0, at + 1).flat().length),
    notes: [
      ...notes,
      'Chance is the best baseline that reads no words. Under erase, only "no target" is right.',
      labelsNote(runs[0]?.scoredAgainst ?? 'source'),
    ],
  }
  const said = runs.map(({ run, probes, steady }) => ({
    title: `What the probes show of ${run.name}`,
    rows: [],
    notes: [
      ...probes.map(({ name, sentence, skips }) => `${name}: ${sentence} ${skipsInWords(skips)}`.trim()),
      ...(steady ? [steadyInWords(steady)] : []),
    ],
  }))
  return [figures, ...said]
}

export function baselinesTable(subject: string, found: Baselines, labels: LabelSet): Table {
  return {
    title: `Accuracy (%) without reading the words, on ${subject}`,
    rows: [
      ['always answering', 'samples', 'accuracy', '95% interval'],
      ...found.baselines.map(({ name, samples, accuracy, interval }) => [
        BASELINES[name],
        formatCount(samples),
        points(accuracy),
        range(interval),
      ]),
    ],
    notes: [objectsInWords(found), labelsNote(labels)],
  }
}
