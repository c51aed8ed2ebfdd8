import { readdirSync, statSync } from 'node:fs'
import { join, parse } from 'node:path'
import { InputError, messageOf } from '../../../core/errors.ts'

export interface CheckpointFiles {
  step: number
  /** Of its subfolder or its file. */
  name: string
  files: string[]
}

const PREDICTIONS = /\.(jsonl?|ndjson|csv|tsv|xlsx|parquet)$/i
/** What a trainer saves beside the weights. */
const OF_THE_MODEL = /(config|^trainer_state|^tokenizer|tokens(_map)?|^vocab|^chat_template|\.index|^args)\.json$/i
/** A harness may put its logs in a folder named after the model. */
const DEEPEST = 2

/** The last number in the name, or 0 with none. */
export function stepOf(name: string): number {
  const step = Number(name.match(/\d+/g)?.at(-1) ?? 0)
  if (!Number.isSafeInteger(step)) throw new InputError(`The last number in "${name}" is too large to be a step.`)
  return step
}

function entriesOf(folder: string, part: string): Record<'folders' | 'files', string[]> {
  try {
    const names = readdirSync(folder).filter((name) => !name.startsWith('.'))
    const isFolder = (name: string): boolean => !!statSync(join(folder, name), { throwIfNoEntry: false })?.isDirectory()
    const isWanted = (name: string): boolean =>
      PREDICTIONS.test(name) && !OF_THE_MODEL.test(name) && name.includes(part)
    return {
      folders: names.filter(isFolder).sort(),
      files: names.filter((name) => isWanted(name) && !isFolder(name)).sort(),
    }
  } catch (error) {
    const known: Record<string, string> = { ENOENT: 'there is no such folder', ENOTDIR: 'it is a file' }
    const cause = known[(error as NodeJS.ErrnoException).code ?? ''] ?? messageOf(error)
    throw new InputError(`Cannot read the folder of checkpoints ${folder}: ${cause}.`)
  }
}

function filesIn(folder: string, part: string, depth: number): string[] {
  const { folders, files } = entriesOf(folder, part)
  if (files.length > 0 || depth === DEEPEST) return files.map((name) => join(folder, name))
  return folders.flatMap((name) => filesIn(join(folder, name), part, depth + 1))
}

/**
 * By step. Each subfolder is a checkpoint, or where none holds predictions, each file. Only files with `part` in their
 * names count. `empty` names the subfolders that hold none.
 */
export function checkpointsIn(folder: string, part = ''): { checkpoints: CheckpointFiles[]; empty: string[] } {
  const { folders, files } = entriesOf(folder, part)
  const subfolders = folders.map((name) => ({ name, files: filesIn(join(folder, name), part, 0) }))
  const filled = subfolders.filter(({ files }) => files.length > 0)
  const checkpoints =
    filled.length > 0
      ? filled.map((each) => ({ ...each, step: stepOf(each.name) }))
      : files.map((name) => ({ name, files: [join(folder, name)], step: stepOf(parse(name).name) }))
  if (checkpoints.length === 0)
    throw new InputError(
      `${folder} holds no predictions${part && ` with "${part}" in their file's name`}. A series needs a subfolder or a file for each checkpoint.`,
    )
  for (const [step, [first, second]] of Map.groupBy(checkpoints, ({ step }) => step)) {
    if (first && second)
      throw new InputError(
        `"${first.name}" and "${second.name}" are both step ${step}. A step is the last number in the name, or 0 with none: rename or move one.`,
      )
  }
  return {
    checkpoints: checkpoints.sort((a, b) => a.step - b.step),
    empty: filled.length > 0 ? subfolders.filter(({ files }) => files.length === 0).map(({ name }) => name) : [],
  }
}
