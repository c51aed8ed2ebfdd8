import { existsSync } from 'node:fs'
import { drawSchema } from '../../contract/review-sets.ts'
import { InputError } from '../../core/errors.ts'
import { conclude, type MergedRun, mergeRun } from '../runs/merge-shards.ts'
import { copyCalls } from '../store/calls.ts'
import { readCorrection, samplesWithWork } from '../store/corrections.ts'
import { claimDatabase, closeDatabase, type Database, databaseFile, freeze } from '../store/database.ts'
import { findDataset, listDatasets } from '../store/datasets.ts'
import { madeMasksOf } from '../store/made-masks.ts'
import { numberedName } from '../store/names.ts'
import { insertSet, listSets, membersOf } from '../store/review-sets.ts'
import { findRun, listRuns, type Run } from '../store/runs.ts'
import { idsBySourceId } from '../store/samples.ts'
import { readVerdicts } from '../store/verdicts.ts'
import { WorkMerger } from './bundle/merge-work.ts'
import { portableLayers } from './bundle/write-bundle.ts'
import { workReader } from './export-set.ts'

export interface Merged {
  runs: MergedRun[]
  warnings: string[]
}

/** Joins the other workspaces' runs into this one by name, with people's work on them. It is all or nothing. */
export function mergeWorkspaces(db: Database, workspace: string, sources: string[], takeOver?: boolean): Merged {
  const merge = (): Merged => {
    const runIds = new Set<number>()
    const warnings: string[] = []
    for (const path of sources) {
      if (!existsSync(databaseFile(path))) throw new InputError(`${path} is not a Groundscope workspace.`)
      const source = claimDatabase(path, takeOver)
      try {
        // One snapshot, in case the shard is still running.
        freeze(source)
        const merger = new WorkMerger(db, path)
        for (const run of mergedRunsOf(source).reverse()) {
          const runId = mergeRun(db, workspace, { db: source, run, label: path })
          carryWork(db, findRun(db, runId), source, run, merger)
          runIds.add(runId)
        }
        copyCalls(source, db)
        warnings.push(...merger.remarks, ...workLeftIn(source, path))
      } finally {
        closeDatabase(source)
      }
    }
    if (runIds.size === 0) throw new InputError('These workspaces hold no runs.')
    return { runs: [...runIds].map((runId) => conclude(db, runId)), warnings }
  }
  return db.transaction(merge).immediate()
}

function carryWork(db: Database, joined: Run, source: Database, run: Run, merger: WorkMerger): void {
  const ids = idsBySourceId(db, joined.datasetId)
  const idHere = (sourceId: string): number => {
    const id = ids.get(sourceId)
    if (id !== undefined) return id
    throw new InputError(`Nothing was merged: people worked on the sample "${sourceId}", which is no longer here.`)
  }
  const workOn = workReader(source, run.id, undefined)
  for (const { id, sourceId } of samplesWithWork(source, run.datasetId, run.id)) {
    merger.add(idHere(sourceId), joined.id, { layers: portableLayers(workOn(id)) })
    merger.addMasks(idHere(sourceId), madeMasksOf(source, id))
    merger.correct(idHere(sourceId), readCorrection(source, id), readVerdicts(source, id))
  }
  for (const set of listSets(source).reverse()) {
    if (set.runId !== run.id) continue
    const here = listSets(db)
    if (here.some(({ key }) => key === set.key)) continue
    const members = membersOf(source, set.id).map((member) => ({ ...member, sampleId: idHere(member.sourceId) }))
    const name = numberedName(set.name, here)
    insertSet(db, { key: set.key, name, runId: joined.id, draw: drawSchema.parse(set), members })
  }
}

/** A probe is a draw from its run's samples, and the merged run has others. */
function mergedRunsOf(source: Database): Run[] {
  return listRuns(source).filter(({ datasetId }) => findDataset(source, datasetId).derivedFrom === null)
}

function workLeftIn(source: Database, path: string): string[] {
  const runs = mergedRunsOf(source)
  const merged = new Set(runs.map(({ datasetId }) => datasetId))
  const probes = listRuns(source).length > runs.length ? [`The probes stay in ${path}. Probe the merged run.`] : []
  const left = listDatasets(source)
    .filter(
      ({ id, derivedFrom }) => derivedFrom === null && !merged.has(id) && samplesWithWork(source, id, 0).length > 0,
    )
    .map(({ name }) => `The dataset "${name}" has no run in ${path}, so it stays there with its tags and corrections.`)
  return [...left, ...probes]
}
