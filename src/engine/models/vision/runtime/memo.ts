import { LRUCache } from 'lru-cache'

/** Keeps the results of the most recently used keys. */
export class Memo<Value extends object> {
  readonly #values: LRUCache<string, Value>

  constructor(max: number) {
    this.#values = new LRUCache({ max })
  }

  async get(key: string, compute: () => Promise<Value>): Promise<Value> {
    const value = this.#values.get(key) ?? (await compute())
    this.#values.set(key, value)
    return value
  }

  /** Computes all that are missing in one batch, whose results are in the order of its keys. */
  async getAll(keys: readonly string[], compute: (missing: string[]) => Promise<Value[]>): Promise<Value[]> {
    const found = new Map(keys.map((key) => [key, this.#values.get(key)]))
    const missing = [...found.keys()].filter((key) => !found.get(key))
    const computed = missing.length ? await compute(missing) : []
    missing.forEach((key, index) => {
      found.set(key, computed[index])
      this.#values.set(key, computed[index])
    })
    return keys.map((key) => found.get(key) as Value)
  }
}
