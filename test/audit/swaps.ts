import { readFileSync } from 'node:fs'
import { seededRandom, seededShuffle } from '../../src/core/random.ts'
import { rankLabels } from '../../src/engine/review/audit/suspects.ts'
import { sharedData } from '../support/shared-data.ts'
import { addDataset, addRun } from './support.ts'

export const MODELS = ['internvl', 'qwen25vl', 'llava']
export const SWAPS = 100

export function realRows(name) {
  const text = readFileSync(sharedData('predictions', `${name}.jsonl`), 'utf8')
  return text
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line))
}

/** Labels that get the box of another object of their image. With `isExchange`, that one gets theirs. */
export function swapped(rows, seed, isExchange = false) {
  const random = seededRandom(seed + 1000)
  const byImage = Map.groupBy(rows, ({ image }) => image)
  const boxes = new Map()
  for (const row of seededShuffle(rows, seed)) {
    const others = byImage.get(row.image).filter((other) => other !== row && !(isExchange && boxes.has(other.id)))
    if (boxes.size === SWAPS || boxes.has(row.id) || others.length === 0) continue
    const other = others[Math.floor(random() * others.length)]
    boxes.set(row.id, other.bbox_xywh)
    if (isExchange) boxes.set(other.id, row.bbox_xywh)
  }
  return {
    ids: new Set(boxes.keys()),
    rows: rows.map((row) => ({ ...row, bbox_xywh: boxes.get(row.id) ?? row.bbox_xywh })),
  }
}

/** Imports the swapped labels with the real predictions. Answers with how many of the swaps these runs put in the first 150. */
export async function swapCheck(context, seed, isExchange) {
  const { ids, rows } = swapped(realRows('refcoco_testA_refs'), seed, isExchange)
  const name = `${seed}${isExchange ? 'x' : ''}`
  await addDataset(context, name, rows)
  for (const model of MODELS) await addRun(context, name, `${model}-${name}`, realRows(model))
  return (models) => {
    const { suspects } = rankLabels(
      context.db,
      models.map((model) => `${model}-${name}`),
    )
    return suspects.slice(0, 150).filter(({ id }) => ids.has(id)).length
  }
}
