import { readFileSync, statSync } from 'node:fs'
import type { ExportRequest } from '../../../contract/exports.ts'
import { drawSchema } from '../../../contract/review-sets.ts'
import { InputError } from '../../../core/errors.ts'
import { partsOf } from '../../../core/geometry/image-address.ts'
import { withoutFolders } from '../../../core/local-paths.ts'
import { isFile } from '../../datasets/find-images.ts'
import { selectsByResults } from '../../runs/choose-samples.ts'
import type { Database } from '../../store/database.ts'
import { madeMasksOf } from '../../store/made-masks.ts'
import { listSets, membersOf } from '../../store/review-sets.ts'
import { importedMaskOf } from '../../store/samples.ts'
import { fullSplitSizes } from '../../store/shared-splits.ts'
import { spendingOf } from '../../store/spending.ts'
import { readVerdicts, standingVerdicts } from '../../store/verdicts.ts'
import type { ExportRow, ExportSet } from '../export-set.ts'
import { BUNDLE_FORMAT, BUNDLE_VERSION, type Entry, type Header, portableImageName, portableSetup } from './format.ts'

const MAX_IMAGE_BYTES = 50_000_000

/** With the review sets that lie whole within the export. */
function headerOf(db: Database, { dataset, run, sampleIds }: ExportSet, { filter }: ExportRequest): Header {
  if (!run) throw new InputError('A file for a colleague holds a run. Choose one.')
  const included = new Set(sampleIds)
  const isWhole = included.size === run.total
  const sets = listSets(db)
    .filter(({ runId }) => runId === run.id)
    .map((set) => ({ set, members: membersOf(db, set.id) }))
    .filter(({ members }) => members.every(({ sampleId }) => included.has(sampleId)))
  return {
    format: BUNDLE_FORMAT,
    version: BUNDLE_VERSION,
    dataset: { name: dataset.name, fingerprint: dataset.fingerprint },
    run: {
      name: run.name,
      ...portableSetup(run),
      rule: run.rule,
      labels: run.labels,
      total: run.total,
      warnings: run.warnings.map(withoutFolders),
      chosenBy: !isWhole && selectsByResults(filter) ? run.name : run.chosenBy,
      splits: fullSplitSizes(db, run),
      effort: isWhole
        ? { elapsedMs: run.elapsedMs, unanswered: run.unanswered + run.inFlight, ...spendingOf(db, run.id) }
        : undefined,
    },
    sets: sets.reverse().map(({ set, members }) => ({
      key: set.key,
      name: set.name,
      draw: drawSchema.parse(set),
      members: members.map(({ sourceId, stratum, wrong, suspicion }) => ({ id: sourceId, stratum, wrong, suspicion })),
    })),
  }
}

/** Pending results are left out. */
export function* bundleLines(db: Database, exported: ExportSet, request: ExportRequest): Generator<string> {
  yield line(headerOf(db, exported, request))
  const judged = standingVerdicts(db, exported.dataset.id)
  const packed = new Set<number>()
  for (const row of exported.rows(({ result }) => result?.outcome !== 'pending')) {
    const { imagePath, expression, truth, split, width, height, category, origin } = row
    const result = row.result as Omit<Entry['result'], 'trace'>
    const image = portableImageName(row.imageName)
    if (request.withImages && imagePath && !packed.has(row.imageId) && isFile(partsOf(imagePath).file)) {
      packed.add(row.imageId)
      yield line({ picture: image, base64: imageBytes(imagePath).toString('base64') })
    }
    const entry: Entry = {
      sample: {
        id: row.sourceId,
        image,
        expression,
        truth,
        split,
        width,
        height,
        category,
        segmentation: row.segmentation || row.correction ? importedMaskOf(db, row.id) : null,
        origin,
        fields: row.fields,
      },
      result: {
        outcome: result.outcome,
        prediction: result.prediction,
        trace: exported.traceOf(row),
        asked: result.asked ?? undefined,
      },
      correction: row.correction,
      masks: row.segmentation || row.madeMask ? madeMasksOf(db, row.id) : [],
      verdicts: judged.has(row.id) ? readVerdicts(db, row.id) : undefined,
      layers: portableLayers(row),
    }
    yield line(entry)
  }
}

export function portableLayers({ layers }: Pick<ExportRow, 'layers'>): Entry['layers'] {
  return layers.map(({ reviewer: { key, name, kind }, runId, tags, note, reviewed, changedAt }) => ({
    reviewer: { key, name, kind },
    scope: runId === null ? 'sample' : 'result',
    tags,
    note,
    reviewed,
    changedAt,
  }))
}

function line(value: unknown): string {
  return `${JSON.stringify(value)}\n`
}

function imageBytes(path: string): Buffer {
  if (partsOf(path).transforms.length > 0)
    throw new InputError("A probe's changed images are not stored. Export without the images, or export the probe.")
  if (statSync(path).size <= MAX_IMAGE_BYTES) return readFileSync(path)
  throw new InputError(`${path} is over 50 MB, too large to include. Export without the images.`)
}
