import type { OnProgress } from '../../../contract/jobs.ts'
import { InputError } from '../../../core/errors.ts'
import type { EmbeddedImages } from '../../datasets/embedded-images.ts'
import { checkCount } from '../../datasets/files/read.ts'
import { hasFields, parseRow } from '../../datasets/files/rows.ts'
import { imageKey } from '../../datasets/image-names.ts'
import type { ReadSample } from '../../datasets/read-sample.ts'
import type { Database } from '../../store/database.ts'
import { Staging } from '../../store/staging.ts'
import { type Entry, entrySchema, type Header, imageSchema, portableImageName, portableSetup } from './format.ts'
import { bundleRows, parseHeader } from './read-bundle.ts'
import { type Upgraded, upgrade } from './upgrade.ts'

export interface Staged {
  header: Header
  samples: ReadSample[]
  /** The path of each included image, by its key. */
  images: Map<string, string>
  entries: Staging<Omit<Entry, 'sample'>>
}

/** Checks the whole file before anything is saved. */
export async function stageBundle(
  db: Database,
  path: string,
  embedded: EmbeddedImages,
  report: OnProgress,
): Promise<Staged> {
  const ids = new Set<string>()
  let staged: Staged | undefined
  let upgraded: Upgraded | undefined
  let percent = -1
  const onShare = (share: number): void => {
    if (percent === Math.floor(share * 100)) return
    percent = Math.floor(share * 100)
    report({ step: 'Reading the file', done: percent, total: 100 })
  }
  for await (const row of bundleRows(path, onShare)) {
    if (!staged) {
      upgraded = upgrade(row.value)
      const header = parseHeader({ ...row, value: upgraded.header })
      Object.assign(header.run, portableSetup(header.run))
      staged = { header, samples: [], images: new Map(), entries: new Staging(db) }
    } else if (hasFields(row.value, 'picture')) {
      const { picture: name, base64 } = parseRow(imageSchema, row)
      staged.images.set(imageKey(portableImageName(name)), embedded.keep(Buffer.from(base64, 'base64')))
      checkCount(path, staged.images.size)
    } else {
      const { sample, ...entry } = parseRow(entrySchema, { ...row, value: upgraded?.entry(row.value) })
      if (ids.has(sample.id)) throw new InputError(`${row.where} repeats the sample "${sample.id}".`)
      if (entry.result.trace?.oracle && !staged.header.run.record?.config.oracle) {
        throw new InputError(`${row.where} is an oracle's trace, in a run that does not say it is an oracle.`)
      }
      ids.add(sample.id)
      staged.entries.put(staged.samples.length, entry)
      checkCount(path, staged.samples.push({ ...sample, image: portableImageName(sample.image), idIsDerived: false }))
    }
  }
  if (!staged?.samples.length) throw new InputError(`${path} holds no results.`)
  for (const { name, members } of staged.header.sets) {
    const listed = new Set(members.map(({ id }) => id))
    if (listed.size < members.length || members.some(({ id }) => !ids.has(id)))
      throw new InputError(`${path}: the review set "${name}" repeats a sample, or names one that the file lacks.`)
  }
  return staged
}
