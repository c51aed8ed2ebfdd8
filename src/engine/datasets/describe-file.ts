import type { FileDescription, FileQuestion } from '../../contract/datasets.ts'
import type { OnProgress } from '../../contract/jobs.ts'
import { isForPoints } from '../../core/answers/conventions.ts'
import { InputError } from '../../core/errors.ts'
import { examples } from '../../core/format.ts'
import { BOX_FIELDS, entriesOf, type FileKind, type LayoutChoice, type Mapping } from '../../core/mapping/mapping.ts'
import { partsOf, pathsIn, valueAtPath, valueInBrief } from '../../core/mapping/paths.ts'
import { type KnownSamples, proposeLayout } from '../../core/mapping/propose.ts'
import type { Database } from '../store/database.ts'
import { findDataset } from '../store/datasets.ts'
import { listMappings } from '../store/mappings.ts'
import { sizedSamples } from '../store/samples.ts'
import { type OpenFile, openFile, type RowList } from './files/open-file.ts'
import { listFiles } from './list-files.ts'
import { MappingError } from './mapped/mapped-rows.ts'
import { previewPredictions } from './predictions/preview-predictions.ts'
import { resolveTypedPath } from './typed-path.ts'

const FAIR_ACCURACY = 0.3
const [ROWS_SHOWN, ROWS_OPENED, PATHS_NAMED] = [3, 50, 40]

/** What a file holds, and a mapping to propose for it. Nothing here applies that mapping. */
export async function describeFile(db: Database, question: FileQuestion, report: OnProgress): Promise<FileDescription> {
  const { kind, rows, dataset } = question
  const path =
    kind === 'dataset' ? (listFiles([question.path], undefined)[0]?.path as string) : resolveTypedPath(question.path)
  const file = await openFile(path, { usual: 'json', isPreview: true })
  const samples = dataset === undefined ? undefined : sizedSamples(db, findDataset(db, dataset).id)
  const known = samples && {
    ids: new Set(samples.map(({ sourceId }) => sourceId)),
    expressions: new Set(samples.map(({ expression }) => expression)),
  }
  const saved = listMappings(db, kind).find(({ choice }) => fitsFile(file, choice.map ?? {}))
  const lists = file.lists()
  const list = rows === undefined ? likeliestList(file, lists, kind, known) : file.listAt(rows)
  const proposal = proposeLayout(list.head, kind, known)
  if (list.path) proposal.map = { rows: list.path, ...proposal.map }
  if (kind === 'predictions') await proposeConvention(db, { ...question, path }, proposal, report)
  return {
    lists: [...new Set([...lists, list].map((one) => one.path))],
    columns: pathsIn(list.head.slice(0, ROWS_OPENED)).map((column) => ({
      path: column,
      values: list.head.slice(0, ROWS_SHOWN).map((row) => valueInBrief(valueAtPath(row, column), 120)),
    })),
    proposal,
    saved: saved ?? null,
  }
}

/** A file has a mapping's shape when it has all its paths. */
function fitsFile(file: OpenFile, { rows, ...fields }: Mapping): boolean {
  const paths = entriesOf(fields).flatMap(([, path]) => path || [])
  const holds = ({ head }: RowList): boolean =>
    paths.every((path) => head.some((row) => valueAtPath(row, path) !== undefined))
  try {
    return (
      (rows !== undefined || paths.length > 0) &&
      (rows === undefined && file.isDocument ? file.lists() : [file.listAt(rows ?? '')]).some(holds)
    )
  } catch (error) {
    if (error instanceof InputError) return false
    throw error
  }
}

const ANSWERS = [...BOX_FIELDS, 'point', 'text', 'segmentation'] as const

/** The one whose own rows hold the most of what is needed. */
function likeliestList(file: OpenFile, lists: RowList[], kind: FileKind, known: KnownSamples | undefined): RowList {
  // In a log, a list inside a row is its messages or its choices. In a dataset it is the objects of an image.
  const candidates = file.isDocument || kind === 'dataset' ? lists : lists.slice(0, 1)
  const scored = candidates.map((list) => {
    const { map = {} } = proposeLayout(list.head, kind, known)
    const answer = ANSWERS.map((field) => map[field]).find(Boolean)
    // A path into the first item of a list of rows leaves the other items out.
    const isOuter = (path: string): boolean =>
      partsOf(path).some(
        (part) =>
          part.startsWith('@parent') ||
          candidates.some(
            (other) =>
              other.path.startsWith(list.path) &&
              `${list.path}.${part}`.replace(/^\./, '').startsWith(`${other.path}.0.`),
          ),
      )
    const needed = [map.image, map.expression, map.id, map.truth_xyxy ?? map.truth_xywh, answer].filter(Boolean).length
    const isOneOfMany = answer !== undefined && isOuter(answer) && (kind === 'dataset' || list.head.length === 1)
    return {
      list,
      points:
        needed + (answer && !isOneOfMany ? 3 : 0) + Number(list.head.length > 1) / 2 + Number(list.path.includes(',')),
    }
  })
  return (scored.sort((a, b) => b.points - a.points)[0] as (typeof scored)[number]).list
}

/** Where the numbers need a convention, the one that fits the labels best. */
async function proposeConvention(
  db: Database,
  { path, dataset, images }: FileQuestion,
  proposal: LayoutChoice,
  report: OnProgress,
): Promise<void> {
  try {
    const { fits, needsConvention, isMisread } = await previewPredictions(
      db,
      { path, dataset, images, ...proposal },
      report,
    )
    const [best] = fits
    // Without the images' sizes only pixels can be tried, and the best of those may be no fit at all.
    const isTried = best && (best.accuracy >= FAIR_ACCURACY || best.examples.every(({ size }) => size))
    if (isTried && (needsConvention || isMisread)) proposal.box = best.box
    if (dataset === undefined && proposal.box && isForPoints(proposal.box)) proposal.rule = 'point'
  } catch (error) {
    if (!(error instanceof InputError)) throw error
  }
}

/** Adds the file's paths and a proposal to a refusal for want of a mapping. */
export async function withProposal<Value>(
  db: Database,
  { map = {}, ...question }: Omit<FileQuestion, 'path' | 'rows'> & { map?: Mapping | undefined },
  work: Promise<Value>,
): Promise<Value> {
  try {
    return await work
  } catch (error) {
    if (!(error instanceof MappingError)) throw error
    const { kind, dataset, images } = question
    const { columns, proposal, saved } = await describeFile(
      db,
      { kind, dataset, images, path: error.path, rows: map.rows },
      () => {},
    )
    const place = proposal.map?.rows ? `The rows under "${proposal.map.rows}" have` : 'Its rows have'
    const paths = examples(
      columns.map(({ path }) => path.slice(0, 100)),
      PATHS_NAMED,
    )
    const message = columns.length > 0 ? `${error.message} ${place} the paths ${paths}.` : error.message
    throw new InputError(message, { code: 'mapping-needed', proposal, saved: saved?.name })
  }
}
