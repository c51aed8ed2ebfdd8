import type { Database } from './database.ts'
import type { ExportedTag, ExportRow } from './export-rows.ts'

type Tag = ExportedTag

/** Adds a colleague's tags, notes and corrections to the work that is here, and replaces none of it. */
export class ReviewMerger {
  readonly #db: Database
  readonly #runId: number
  readonly #tags = new Map<string, number>()
  corrections = 0

  constructor(db: Database, runId: number) {
    this.#db = db
    this.#runId = runId
  }

  add(
    sampleId: number,
    { tags, note, reviewed, correction }: Pick<ExportRow, 'tags' | 'note' | 'reviewed' | 'correction'>,
  ): void {
    for (const tag of tags) {
      this.#db
        .prepare('INSERT INTO taggings (sample_id, run_id, tag_id) VALUES (?, ?, ?) ON CONFLICT DO NOTHING')
        .run(sampleId, tag.scope === 'result' ? this.#runId : null, this.#idOf(tag))
    }
    if (note || reviewed) {
      this.#db
        .prepare('INSERT INTO reviews (sample_id, run_id, reviewed, note) VALUES (?, ?, ?, ?)')
        .run(sampleId, this.#runId, Number(reviewed), note)
    }
    if (!correction) return
    const { truth, origin, expression, excluded } = correction
    this.corrections += this.#db
      .prepare(
        'INSERT INTO corrections (sample_id, truth, origin, expression, excluded) VALUES (?, ?, ?, ?, ?) ON CONFLICT DO NOTHING',
      )
      .run(sampleId, truth && JSON.stringify(truth), origin, expression, Number(excluded)).changes
  }

  /** The same tag by key, whatever it is called here; else one of the same name and scope; else a new one. */
  #idOf(tag: Tag): number {
    const known = `${tag.scope} ${tag.key}`
    const id =
      this.#tags.get(known) ??
      this.#db
        .prepare<Tag, number>(
          'SELECT id FROM tags WHERE scope = :scope AND (key = :key OR name = :name) ORDER BY key = :key DESC',
        )
        .pluck()
        .get(tag) ??
      this.#create(tag)
    this.#tags.set(known, id)
    return id
  }

  #create({ key, name, colour, scope }: Tag): number {
    const insert = this.#db
      .prepare<unknown[], number>(
        'INSERT INTO tags (key, name, colour, scope) VALUES (?, ?, ?, ?) ON CONFLICT DO NOTHING RETURNING id',
      )
      .pluck()
    const isKeyTaken = this.#db.prepare('SELECT 1 FROM tags WHERE key = ?')
    for (let copy = 1; ; copy++) {
      const id = insert.get(
        isKeyTaken.get(key) ? `${key}-${copy}` : key,
        copy > 1 ? `${name} (${copy})` : name,
        colour,
        scope,
      )
      if (id !== undefined) return id
    }
  }
}
