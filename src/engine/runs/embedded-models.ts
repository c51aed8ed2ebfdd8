import { statSync } from 'node:fs'
import type { EmbeddedModel, ModelsFolder } from '../../contract/models.ts'
import { InputError } from '../../core/errors.ts'
import { configFrom } from '../../core/runs/layers.ts'
import { resolveTypedPath } from '../datasets/typed-path.ts'
import { catalogue } from '../models/weights/catalogue.ts'
import { readPreference, writePreference } from '../store/preferences.ts'
import { listRuns } from '../store/runs.ts'
import { write } from '../store/write.ts'
import type { RunServices } from './runner.ts'

export function listModels({ weights }: RunServices): EmbeddedModel[] {
  return catalogue.map(({ id, role, title, source, licence, trainingData, seenCoco, seenRefcoco, proof }) => ({
    id,
    role,
    title,
    source,
    licence,
    trainingData,
    seenCoco,
    seenRefcoco,
    proof,
    ...weights.status(id),
  }))
}

export function bytesToDownload({ weights }: RunServices, settings: unknown): number {
  const needed = [settings].flat().flatMap((base) => configFrom({ base }).record.embedded.map(({ id }) => id))
  return [...new Set(needed)]
    .map((id) => weights.status(id))
    .reduce((sum, { bytes, bytesPresent }) => sum + bytes - bytesPresent, 0)
}

export function modelsFolder({ db, weights }: RunServices): ModelsFolder {
  return {
    path: weights.folder,
    source: process.env.GROUNDSCOPE_MODELS ? 'environment' : readPreference(db, 'modelsFolder') ? 'chosen' : 'default',
  }
}

export function chooseModelsFolder({ db, runner }: RunServices, typed: string | null): Promise<void> {
  if (process.env.GROUNDSCOPE_MODELS)
    throw new InputError('GROUNDSCOPE_MODELS sets the models folder. Start Groundscope without it to choose one here.')
  const running = listRuns(db).find(({ id }) => runner.isRunning(id))
  if (running) throw new InputError(`Pause "${running.name}" first: it may be reading the present folder.`)
  const path = typed === null ? null : resolveTypedPath(typed)
  if (path !== null && !statSync(path, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`There is no folder at ${path}.`)
  return write(db, () => writePreference(db, 'modelsFolder', path))
}
