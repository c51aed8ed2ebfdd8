import { hash } from 'node:crypto'
import { isDeepStrictEqual } from 'node:util'
import type { Correction, MadeMask, SignedVerdict } from '../../../contract/annotate.ts'
import { DEFAULT_REVIEWER, type Reviewer } from '../../../contract/review.ts'
import { InputError } from '../../../core/errors.ts'
import { examples, plural } from '../../../core/format.ts'
import { offerCorrection } from '../../store/conflicts.ts'
import type { Database } from '../../store/database.ts'
import { offerMask, requireMaskFits } from '../../store/made-masks.ts'
import { namesake, numberedName } from '../../store/names.ts'
import { createReviewer, listReviewers } from '../../store/reviewers.ts'
import { type Layer, readLayers, replaceLayer } from '../../store/reviews.ts'
import { loadSample } from '../../store/samples.ts'
import { insertPortableTag, type PortableTag, portableTags } from '../../store/tags.ts'
import { readVerdicts, saveVerdict } from '../../store/verdicts.ts'
import type { Entry } from './format.ts'

const RANDOM_KEY = /^[\da-f]{24}/

/** Every workspace has the built-in tags, and may have renamed one to mean something else. So there the name counts too. */
function identityOf({ key, name, scope }: PortableTag): string {
  return RANDOM_KEY.test(key) ? key : hash('sha256', `${key} ${scope} ${name.toLowerCase()}`).slice(0, 24)
}

const contentOf = ({ tagIds, note, reviewed }: Layer): unknown => [new Set(tagIds), note, reviewed]

/** Adds a file's or another workspace's tags, notes and corrections to those here. Of two versions of one reviewer's work on a sample, the later one stands. */
export class WorkMerger {
  readonly #db: Database
  readonly #tagIds = new Map<string, number>()
  readonly #reviewers: Reviewer[]
  readonly #renamed: string[] = []
  readonly #samples = { added: new Set<number>(), replaced: new Set<number>(), kept: new Set<number>() }
  readonly #corrected = new Set<number>()
  readonly #conflicts = new Set<string>()
  readonly #source: string

  /** `source` names where the work comes from, within a sentence. */
  constructor(db: Database, source = 'the file') {
    this.#source = source
    this.#db = db
    this.#reviewers = listReviewers(db)
  }

  /** The samples on which it has added or replaced anything. */
  get changed(): number {
    return new Set([...this.#samples.added, ...this.#samples.replaced]).size
  }

  /** The samples of whose correction it has taken a part. */
  get corrected(): number {
    return this.#corrected.size
  }

  get remarks(): string[] {
    const { replaced, kept } = this.#samples
    return [
      ...this.#renamed,
      replaced.size > 0 &&
        `For ${plural(replaced.size, 'sample')}, ${this.#source} had a reviewer's later work, which replaced the earlier.`,
      kept.size > 0 &&
        `For ${plural(kept.size, 'sample')}, ${this.#source} had a reviewer's earlier work. The later work here stays.`,
      this.#conflicts.size > 0 &&
        `For ${plural(this.#conflicts.size, 'sample')}, ${this.#source} has another correction than yours (${examples([...this.#conflicts])}). Yours stays until you settle the conflict.`,
    ].filter((remark) => remark !== false)
  }

  /** `correction` is what stands there, and `verdicts` what each reviewer said. */
  correct(sampleId: number, correction: Correction, verdicts: readonly SignedVerdict[] = []): void {
    const db = this.#db
    const { isTaken, isDisputed } = offerCorrection(db, sampleId, correction, verdicts.length > 0)
    if (isTaken) this.#corrected.add(sampleId)
    if (isDisputed) this.#conflicts.add(loadSample(db, sampleId).sourceId)
    for (const verdict of verdicts) {
      const known = readVerdicts(db, sampleId).find(({ author }) => author === verdict.author)
      if (!known || verdict.changedAt > known.changedAt) saveVerdict(db, sampleId, verdict)
    }
  }

  addMasks(sampleId: number, masks: readonly MadeMask[]): void {
    for (const mask of masks) {
      requireMaskFits(this.#db, loadSample(this.#db, sampleId).imageId, mask)
      offerMask(this.#db, sampleId, mask)
    }
  }

  add(sampleId: number, runId: number, { layers }: Pick<Entry, 'layers'>): void {
    const here = readLayers(this.#db, sampleId, runId)
    for (const { reviewer, scope, tags, ...given } of layers) {
      const offered = {
        ...given,
        reviewerId: reviewer ? this.#reviewerId(reviewer) : DEFAULT_REVIEWER,
        runId: scope === 'result' ? runId : null,
        tagIds: this.#idsOf(tags, scope),
      }
      const local = here.find((each) => each.reviewerId === offered.reviewerId && each.runId === offered.runId)
      // Unsigned tags add to the default reviewer's own, and replace none.
      const layer =
        reviewer || !local
          ? offered
          : { ...local, changedAt: given.changedAt, tagIds: [...new Set([...local.tagIds, ...offered.tagIds])] }
      if (local && isDeepStrictEqual(contentOf(local), contentOf(layer))) continue
      const isLater = !local || layer.changedAt > local.changedAt
      if (isLater) replaceLayer(this.#db, sampleId, layer)
      this.#samples[!local || !reviewer ? 'added' : isLater ? 'replaced' : 'kept'].add(sampleId)
    }
  }

  /** By key alone: two people may have one name, and every workspace has a "Default reviewer". */
  #reviewerId({ key, name, kind }: Omit<Reviewer, 'id'>): number {
    const known = this.#reviewers.find((reviewer) => reviewer.key === key)
    if (known?.kind === kind) return known.id
    if (known || kind === 'settled') throw new InputError(`The file's reviewer "${name}" is of another kind here.`)
    const added = createReviewer(this.#db, { key, kind, name: numberedName(name, this.#reviewers) })
    if (added.name !== name)
      this.#renamed.push(
        `The reviewer "${name}" of ${this.#source} is not the one of that name here, and is now "${added.name}".`,
      )
    this.#reviewers.push(added)
    return added.id
  }

  #idsOf(tags: readonly PortableTag[], scope: PortableTag['scope']): number[] {
    return tags
      .filter((tag) => tag.scope === scope)
      .map((tag) => {
        const seenAs = `${scope} ${identityOf(tag)}`
        if (!this.#tagIds.has(seenAs)) this.#tagIds.set(seenAs, this.#findOrCreate(tag))
        return this.#tagIds.get(seenAs) as number
      })
  }

  /** The same tag, whatever it is called here; else one of the same name and scope; else a new one. */
  #findOrCreate(tag: PortableTag): number {
    const all = [...portableTags(this.#db)].map(([id, local]) => ({ ...local, id }))
    const inScope = all.filter(({ scope }) => scope === tag.scope)
    const key = identityOf(tag)
    const found = inScope.find((local) => identityOf(local) === key) ?? namesake(tag.name, inScope)
    if (found) return found.id
    if (all.some((local) => local.key === key))
      throw new InputError(`The file's tag "${tag.name}" has another scope here.`)
    return insertPortableTag(this.#db, { ...tag, key, name: numberedName(tag.name, all) })
  }
}
