import type { ProbeOfRun } from '../../contract/runs.ts'
import { idColouredLike } from '../../core/colours.ts'
import type { Settings } from '../../core/config/settings.ts'
import type { Failure, Problem } from '../../core/errors.ts'
import { InputError } from '../../core/errors.ts'
import type { BenchmarkRule } from '../../core/geometry/benchmark-rule.ts'
import type { RunRecord } from '../../core/runs/record.ts'
import type { LabelSet } from '../../core/scoring/labels.ts'
import { type Database, prepared } from './database.ts'
import { addSources, newOwner, type ReplySource } from './reply-sources.ts'

export const [NO_PAUSE, PAUSE, PAUSE_NOW] = [0, 1, 2] as const
type PauseRequest = typeof NO_PAUSE | typeof PAUSE | typeof PAUSE_NOW

export interface Run {
  id: number
  name: string
  datasetId: number
  datasetFingerprint: string
  /** Null for another system's predictions, as is the next. */
  record: RunRecord | null
  /** What was asked for, as it was stored. Only a run that goes on from it reads this, through `carriedOver`. */
  settings: object | null
  /** Its benchmark's, as that was when the run was made. */
  rule: BenchmarkRule
  /** Those that its samples and words were taken from. */
  labels: LabelSet
  parentId: number | null
  /** Set for the run of a probe, which is in no list. */
  probe: ProbeOfRun | null
  /** The name of the run whose results chose its samples. */
  chosenBy: string | null
  /** Of the replies that it pays for. The runs of one experiment share it, and their caps with it. */
  owner: string
  /** Calls that are sent and have no reply yet, and those that never got one. */
  inFlight: number
  unanswered: number
  pauseRequest: PauseRequest
  warnings: string[]
  pauseReason: string | null
  pauseProblem: Problem | null
  elapsedMs: number
  total: number
  finished: number
  errors: number
  /** Finished and labelled: the denominator of accuracy. */
  scored: number
  correct: number
  createdAt: string
}

type RunRow = Omit<Run, 'record' | 'settings' | 'warnings' | 'pauseProblem' | 'probe'> &
  Record<'record' | 'settings' | 'pauseProblem' | 'probe', string | null> & { warnings: string }

const SELECT_RUNS = `SELECT id, name, dataset_id AS datasetId, dataset_fingerprint AS datasetFingerprint, record, settings, rule, labels,
  (SELECT id FROM runs AS parent WHERE id = runs.parent_id AND trash_id IS NULL) AS parentId,
  (SELECT json_object('name', name, 'sourceId', source_id, 'seed', seed, 'drawn', drawn) FROM probes WHERE id = probe_id) AS probe,
  chosen_by AS chosenBy, warnings, pause_reason AS pauseReason, pause_problem AS pauseProblem, elapsed_ms AS elapsedMs,
  owner, in_flight AS inFlight, unanswered, pause_requested AS pauseRequest,
  total, finished, errors, scored, correct, created_at AS createdAt FROM runs WHERE trash_id IS NULL`

function fromRow(row: RunRow): Run {
  return {
    ...row,
    record: JSON.parse(row.record ?? 'null'),
    settings: JSON.parse(row.settings ?? 'null'),
    warnings: JSON.parse(row.warnings),
    probe: JSON.parse(row.probe ?? 'null'),
    pauseProblem: JSON.parse(row.pauseProblem ?? 'null'),
  }
}

/** Newest first. */
export function listRuns(db: Database): Run[] {
  return db.prepare<[], RunRow>(`${SELECT_RUNS} ORDER BY id DESC`).all().map(fromRow)
}

/** The runs of one experiment, or the one run that has this owner. */
export function runsOfOwner(db: Database, owner: string): Run[] {
  return prepared<[string], RunRow>(db, `${SELECT_RUNS} AND owner = ?`).all(owner).map(fromRow)
}

/** By name or by id. */
export function findRun(db: Database, key: string | number): Run {
  const row = db
    .prepare<[string | number], RunRow>(`${SELECT_RUNS} AND ${typeof key === 'number' ? 'id' : 'name'} = ?`)
    .get(key)
  if (row) return fromRow(row)
  const known = db
    .prepare('SELECT name FROM runs WHERE trash_id IS NULL AND probe_id IS NULL ORDER BY id DESC LIMIT 20')
    .pluck()
    .all()
    .join(', ')
  throw new InputError(
    `There is no run "${key}". ${known ? `This workspace has: ${known}.` : 'This workspace has none yet.'}`,
  )
}

function isTaken(db: Database, name: string): boolean {
  return db.prepare('SELECT 1 FROM runs WHERE name = ?').get(name) !== undefined
}

/** The name, or the first of "name-2", "name-3"… that no run has. */
export function freeRunName(db: Database, name: string): string {
  let free = name
  for (let suffix = 2; isTaken(db, free); suffix++) free = `${name}-${suffix}`
  return free
}

function checkedName(db: Database, name: string): string {
  const trimmed = name.trim()
  if (!trimmed) throw new InputError('Give the run a name.')
  if (isTaken(db, trimmed)) throw new InputError(`A run named "${trimmed}" exists.`, { code: 'run-exists' })
  return trimmed
}

export interface NewRun extends Pick<Run, 'record' | 'settings'> {
  name: string
  datasetId: number
  /** The parent's unless given, or else the dataset's. */
  rule?: BenchmarkRule | undefined
  /** With `corrected` it is asked the corrected words, as they are now. */
  labels?: LabelSet | undefined
  parentId?: number | undefined
  chosenBy?: string | null | undefined
  /** The probe that it answers, of its parent. */
  probeId?: number
  /** A new one unless given. */
  owner?: string
  sources?: readonly ReplySource[]
  sampleIds: readonly number[]
}

/** A run's colour goes by its id. A probe's run takes its source's, and leaves the next colour to the next other run. */
function nextRunId(db: Database, { probeId, parentId }: NewRun): number | null {
  const sql = `SELECT seq, (SELECT max(id) FROM runs WHERE probe_id IS NULL), (SELECT probe_id FROM runs WHERE id = seq)
    FROM sqlite_sequence WHERE name = 'runs'`
  const [last = 0, lastListed = 0, lastProbeId] = prepared<[], number[]>(db, sql).raw().get() ?? []
  if (probeId && parentId) return idColouredLike(parentId, last)
  return lastProbeId ? idColouredLike(lastListed + 1, last) : null
}

/** Creates the run with a pending result for each sample, and returns its id. */
export function insertRun(db: Database, run: NewRun): number {
  const insert = (): number => {
    const id = db
      .prepare<unknown[], number>(
        `INSERT INTO runs (id, probe_id, name, dataset_id, dataset_fingerprint, record, settings, parent_id, chosen_by, owner, labels, rule)
         SELECT ?, ?, ?, id, fingerprint, ?, ?, ?, ?, ?, ?, coalesce(?, (SELECT rule FROM runs WHERE id = ?), rule) FROM datasets WHERE id = ? RETURNING id`,
      )
      .pluck()
      .get(
        nextRunId(db, run),
        run.probeId ?? null,
        checkedName(db, run.name),
        run.record && JSON.stringify(run.record),
        run.settings && JSON.stringify(run.settings),
        run.parentId ?? null,
        run.chosenBy ?? null,
        run.owner ?? newOwner(),
        run.labels ?? 'source',
        run.rule ?? null,
        run.parentId ?? null,
        run.datasetId,
      ) as number
    addSources(db, id, run.sources ?? [])
    db.prepare('INSERT INTO results (run_id, sample_id) SELECT ?, value FROM json_each(?)').run(
      id,
      JSON.stringify(run.sampleIds),
    )
    if (run.labels === 'corrected')
      db.prepare(
        `UPDATE results SET asked = expression FROM corrections
         WHERE run_id = ? AND corrections.sample_id = results.sample_id AND expression IS NOT NULL`,
      ).run(id)
    return id
  }
  return db.transaction(insert).immediate()
}

export function renameRun(db: Database, id: number, name: string): void {
  const before = findRun(db, id).name
  if (before === name.trim()) return
  db.prepare('UPDATE runs SET name = ? WHERE id = ?').run(checkedName(db, name), id)
  const probing =
    'SELECT runs.id, probes.name FROM probes JOIN runs ON probe_id = probes.id WHERE source_id = ? AND trash_id IS NULL'
  for (const probe of db.prepare<[number], { id: number; name: string }>(probing).all(id))
    renameRun(db, probe.id, freeRunName(db, `${name.trim()}/${probe.name}`))
  db.prepare('UPDATE runs SET chosen_by = ? WHERE chosen_by = ?').run(name.trim(), before)
  db.prepare('UPDATE reply_sources SET name = ? WHERE name = ?').run(name.trim(), before)
}

/** Undefined when there is no such run. */
export function datasetIdOfRun(db: Database, id: number): number | undefined {
  return db.prepare<[number], number>('SELECT dataset_id FROM runs WHERE id = ? AND trash_id IS NULL').pluck().get(id)
}

export function ruleOfRun(db: Database, id: number): BenchmarkRule {
  return prepared<[number], BenchmarkRule>(db, 'SELECT rule FROM runs WHERE id = ?').pluck().get(id) ?? 'iou'
}

export function countsOfRun(db: Database, id: number): Pick<Run, 'finished' | 'total'> {
  return prepared(db, 'SELECT finished, total FROM runs WHERE id = ?').get(id) as Run
}

/** For what may change while a run lasts, such as an address. */
export function saveSetup(db: Database, id: number, { record, settings }: Pick<Run, 'record' | 'settings'>): void {
  const sql = 'UPDATE runs SET record = ?, settings = ? WHERE id = ?'
  db.prepare(sql).run(JSON.stringify(record), JSON.stringify(settings), id)
}

/** A cap holds for all the runs of an experiment. */
export function saveLimits(db: Database, owner: string, limits: Settings['limits']): void {
  db.prepare(
    `UPDATE runs SET settings = json_set(settings, '$.limits', json(:limits)),
       record = json_set(record, '$.config.limits', json(:limits)) WHERE owner = :owner`,
  ).run({ owner, limits: JSON.stringify(limits) })
}

/** Null for a run that goes on. */
export function setPause(db: Database, id: number, why: Failure | null): void {
  db.prepare('UPDATE runs SET pause_reason = ?, pause_problem = ?, pause_requested = 0 WHERE id = ?').run(
    why?.message ?? null,
    why && JSON.stringify(why.problem),
    id,
  )
}

/** For the process that drives the run, which finds it at its next `addElapsed`. */
export function requestPause(db: Database, id: number, request: PauseRequest = PAUSE): void {
  db.prepare('UPDATE runs SET pause_requested = max(pause_requested, ?) WHERE id = ?').run(request, id)
}

export function addElapsed(db: Database, id: number, milliseconds: number): PauseRequest {
  const sql = 'UPDATE runs SET elapsed_ms = elapsed_ms + ? WHERE id = ? RETURNING pause_requested'
  return db.prepare(sql).pluck().get(milliseconds, id) as PauseRequest
}

/** They stand beside the run's figures everywhere. */
export function addWarnings(db: Database, id: number, warnings: readonly string[]): void {
  const all = new Set([...findRun(db, id).warnings, ...warnings])
  db.prepare('UPDATE runs SET warnings = ? WHERE id = ?').run(JSON.stringify([...all]), id)
}

/** Remembers the image as the run first saw it, and returns that hash. */
export function firstSeenHash(db: Database, runId: number, imageId: number, hash: string): string {
  const sql = 'INSERT INTO run_pictures VALUES (?, ?, ?) ON CONFLICT DO UPDATE SET hash = hash RETURNING hash'
  return prepared<unknown[], string>(db, sql).pluck().get(runId, imageId, hash) as string
}
