import type { Suspect } from '../../../contract/audit.ts'
import { suspicionsOf } from '../../../core/audit/suspects.ts'
import type { Answer } from '../../../core/audit/votes.ts'
import { InputError } from '../../../core/errors.ts'
import type { Database } from '../../store/database.ts'
import { answerColumnsOf } from '../../store/run-columns.ts'
import { findRun, type Run } from '../../store/runs.ts'
import { sizedSamples } from '../../store/samples.ts'
import { standingVerdicts } from '../../store/verdicts.ts'

export interface Ranking {
  runs: Run[]
  /** Those that the runs have scored samples of. */
  splits: (string | null)[]
  /** Every labelled sample of those splits, the likeliest to be wrong first. */
  suspects: Suspect[]
}

function votersOf(db: Database, keys: readonly (string | number)[]): [Run, ...Run[]] {
  const all = [...new Map(keys.map((key) => findRun(db, key)).map((run) => [run.id, run])).values()]
  const oracle = all.find(({ record }) => record?.config.oracle)
  if (oracle) throw new InputError(`"${oracle.name}" was shown the labels, so it cannot judge them. Leave it out.`)
  const [first, ...others] = all
  if (!first) throw new InputError('Name a run.')
  const stranger = others.find(({ datasetId }) => datasetId !== first.datasetId)
  if (stranger)
    throw new InputError(`An audit is of one dataset, and "${stranger.name}" is on another than "${first.name}".`)
  return [first, ...others]
}

function answersOf(db: Database, runId: number): Map<number, Answer> {
  const { id, correct, boxes } = answerColumnsOf(db, runId)
  return new Map(id.map((sampleId, at) => [sampleId, { isRight: correct[at] === 1, boxes: boxes[at] ?? [] }]))
}

/** It reads whole runs: call it in a child or a command. */
export function rankLabels(db: Database, keys: readonly (string | number)[]): Ranking {
  return db.transaction(() => {
    const runs = votersOf(db, keys)
    const { datasetId } = runs[0]
    const given = runs.map(({ id }) => answersOf(db, id))
    const all = sizedSamples(db, datasetId)
    const splits = new Set(all.filter(({ id }) => given.some((answers) => answers.has(id))).map(({ split }) => split))
    if (splits.size === 0) throw new InputError('These runs have scored no sample, so there is no label to audit.')
    const samples = all.flatMap(({ id, sourceId, imageId: image, expression, truth, size, split }) =>
      truth && splits.has(split)
        ? { id, sourceId, image, expression, truth, size, answers: given.map((answers) => answers.get(id) ?? null) }
        : [],
    )
    const suspicions = suspicionsOf(
      samples,
      runs.map(({ name }) => name),
    )
    const verdicts = standingVerdicts(db, datasetId)
    const suspects = samples.map(({ id, sourceId, expression }, at): Suspect => {
      const { score = 0, reasons = [] } = suspicions[at] ?? {}
      return { id: sourceId, sampleId: id, expression, score, reasons, verdict: verdicts.get(id) ?? null }
    })
    // Ties go by id, so that another workspace has the same order.
    suspects.sort((a, b) => b.score - a.score || (a.id < b.id ? -1 : 1))
    return { runs, splits: [...splits], suspects }
  })()
}
