import { isDeepStrictEqual } from 'node:util'
import type { DiffersFinding, Finding, Findings, FindingsRequest, WeakFinding } from '../../../contract/findings.ts'
import { InputError } from '../../../core/errors.ts'
import { MISSED_SHARE } from '../../../core/findings/search.ts'
import { examples, formatCount, formatPercent, plural } from '../../../core/format.ts'
import { points } from '../../../core/scoring/figures.ts'
import { type ScoringRule, STANDARD_RULE } from '../../../core/scoring/score.ts'
import type { Interval } from '../../../core/statistics/statistics.ts'
import { SampleIndex } from '../../browse/sample-index.ts'
import { selectsByResults } from '../../runs/choose-samples.ts'
import { labelsOf } from '../../store/connection.ts'
import type { Database } from '../../store/database.ts'
import { RIGHT, verdictsOf } from '../../store/run-figures.ts'
import { findRun, type Run } from '../../store/runs.ts'
import { probeFindings } from '../probes/findings.ts'
import { matchingSamples } from '../shared-samples.ts'
import { habitsOf } from './habits.ts'
import { type Found, Population, type Turned } from './population.ts'

const complement = (interval: Interval | null): Interval | null => interval && [1 - interval[1], 1 - interval[0]]
/** A model that does not read or does not look makes every other figure doubtful. */
const isGrave = (finding: Finding): boolean =>
  finding.kind === 'probe' && ['no-words', 'blank'].includes(finding.probe) && finding.sameAnswer > 0.5
const mostAtStakeFirst = (a: Finding, b: Finding): number =>
  Number(isGrave(b)) - Number(isGrave(a)) || b.pointsAtStake - a.pointsAtStake

function weak({ mean, interval, restMean, restInterval, places, ...group }: Turned, all: number): WeakFinding {
  const [accuracy, restAccuracy] = [1 - mean, 1 - restMean]
  return {
    kind: 'weak',
    sentence: `Accuracy is ${formatPercent(accuracy)} where ${group.where} (${plural(group.samples, 'sample')}), and ${formatPercent(restAccuracy)} on the rest.`,
    accuracy,
    restAccuracy,
    interval: complement(interval),
    restInterval: complement(restInterval),
    pointsAtStake: ((restAccuracy - accuracy) * group.samples) / all,
    ...group,
  }
}

function differs(turned: Turned, [run, other]: [Run, Run], isRight: Int8Array): DiffersFinding {
  const { mean: difference, restMean: restDifference, places, ...group } = turned
  const right = places.reduce((sum, place) => sum + (isRight[place] as number), 0)
  const accuracy = right / places.length
  const restAccuracy = (isRight.reduce((sum, hit) => sum + hit, 0) - right) / (isRight.length - places.length)
  const gap = (lead: number): string =>
    Number(points(lead)) === 0 ? 'level' : `${points(Math.abs(lead))} points ${lead > 0 ? 'ahead' : 'behind'}`
  const ofOther = { level: 'with', ahead: 'of' }[gap(difference).split(' ').at(-1) as string]
  const against = [gap(difference), ofOther, other.name].filter(Boolean).join(' ')
  return {
    kind: 'differs',
    sentence: `${run.name} is ${against} where ${group.where} (${plural(group.samples, 'sample')}), and ${gap(restDifference)} on the rest.`,
    difference,
    restDifference,
    accuracies: [accuracy, accuracy - difference],
    restAccuracies: [restAccuracy, restAccuracy - restDifference],
    pointsAtStake: (Math.abs(difference - restDifference) * group.samples) / isRight.length,
    ...group,
  }
}

/** By the sample ids of the first run's dataset. */
function verdictsBeside(db: Database, run: Run, other: Run, rule: ScoringRule): Uint8Array {
  const { verdicts } = verdictsOf(db, other.id, rule)
  if (run.datasetId === other.datasetId) return verdicts
  const matched = new Uint8Array(verdicts.length)
  for (const { id, otherId } of matchingSamples(db, run.datasetId, other.datasetId))
    matched[id] = verdicts[otherId] ?? 0
  return matched
}

/** How far a search reached, for its readers. `gap` names what a group could have had, such as "a weakness". */
export function reachInWords({ groups, detectable }: Found, samples: number, gap: string): string {
  if (detectable === null)
    return `${plural(samples, 'sample')} on their images are too few to show any but a glaring weakness.`
  return `In a group of ${formatCount(samples * MISSED_SHARE)} samples, ${gap} of under ${points(detectable, 0)} points could have been missed. The search covered ${plural(groups, 'group')}.`
}

/** What is wrong with a run, or with `versusId` where the gap to another run changes. It reads the whole dataset. */
export function findingsOf(db: Database, request: FindingsRequest, rule: ScoringRule = STANDARD_RULE): Findings {
  const index = new SampleIndex(db)
  const found = db.transaction(() => search(db, request, rule, index))()
  if (!db.inTransaction) index.store.save()
  return found
}

function search(db: Database, request: FindingsRequest, rule: ScoringRule, index: SampleIndex): Findings {
  const { runId, versusId, filter = {} } = request
  const [run, other] = [findRun(db, runId), versusId === undefined ? null : findRun(db, versusId)]
  if (other?.id === run.id) throw new InputError('A run does not differ from itself. Name another.')
  if (selectsByResults({ ...filter, ids: undefined, resultField: undefined }))
    throw new InputError(
      'This filter chooses samples by their results or their reviews, which would make findings of its own. Filter by what is known of a sample beforehand, such as its split or its words.',
    )
  const { verdicts } = verdictsOf(db, run.id, rule)
  const others = other && verdictsBeside(db, run, other, rule)
  const isScored = (id: number): boolean => verdicts[id] !== 0 && others?.[id] !== 0
  const population = new Population(db, { ...filter, dataset: undefined, run: run.id }, isScored, index)
  const { ids } = population
  const isRight = Int8Array.from(ids, (id) => Number(verdicts[id] === RIGHT))
  const isWrong = isRight.map((hit) => 1 - hit)
  const leads = others && isRight.map((hit, at) => hit - Number(others[ids[at] as number] === RIGHT))
  const groups = population.groupsOf(leads ?? isWrong, leads !== null)
  const said = (turned: Turned): Finding => (other ? differs(turned, [run, other], isRight) : weak(turned, ids.length))
  const habits = other || ids.length === 0 ? [] : habitsOf(db, run.id, population, isWrong)
  // A probe is about the whole run, under the standard rule.
  const isWhole = !other && ids.length === run.scored && isDeepStrictEqual(rule, STANDARD_RULE)
  const findings = [...groups.found.map(said), ...habits, ...(isWhole ? probeFindings(db, run.id) : [])].sort(
    mostAtStakeFirst,
  )
  const reach = reachInWords(groups, ids.length, other ? 'a change in the gap' : 'a weakness')
  return {
    run: { id: run.id, name: run.name },
    versus: other && { id: other.id, name: other.name },
    scoredAgainst: labelsOf(db),
    samples: ids.length,
    images: new Set(population.images).size,
    groups: groups.groups,
    findings,
    leads: groups.leads.map(said).sort(mostAtStakeFirst),
    detectable: groups.detectable,
    summary:
      ids.length === 0
        ? 'There is no scored sample to search.'
        : findings.length > 0
          ? reach
          : `Nothing stands out. ${reach}`,
    notes: notesOn(other ? [run, other] : [run], population.leftOut),
  }
}

function notesOn(runs: readonly Run[], leftOut: readonly string[]): string[] {
  return [
    ...runs.flatMap(({ name, errors, chosenBy }) => [
      ...(errors > 0 ? [`${name} has ${plural(errors, 'error')}, which count as wrong answers.`] : []),
      ...(chosenBy
        ? [`The results of ${chosenBy} chose the samples of ${name}, so a finding holds for those alone.`]
        : []),
    ]),
    ...(leftOut.length > 0 ? [`Not searched, as made from the results: the metadata ${examples(leftOut)}.`] : []),
  ]
}
