import { expect, test } from 'vitest'
import { clustersOf } from '../../src/core/looks/clusters.ts'
import { quantised } from '../../src/core/looks/vectors.ts'
import { seededRandom } from '../../src/core/random.ts'
import { findingsOf } from '../../src/engine/analysis/findings/findings.ts'
import { clusterTargets } from '../../src/engine/browse/look-columns.ts'
import { SampleIndex } from '../../src/engine/browse/sample-index.ts'
import { looksStatusOf, saveDescription, saveEmbedding, unembeddedIn } from '../../src/engine/store/embeddings.ts'
import { desk, jsonl } from '../datasets/support.ts'

const random = seededRandom(1)
/** All share one large part, as real embeddings do, and each look has an axis of its own. */
const vectorOf = (look, noise = 0.05) =>
  quantised(Float32Array.from({ length: 32 }, (_, at) => 1 + Number(at === look) + noise * random()))

test('clusters keep different looks apart, and are the same each time', () => {
  const looks = Array.from({ length: 200 }, (_, at) => at % 8)
  const vectors = looks.map((look) => vectorOf(look))
  const clusters = clustersOf(vectors)
  const looksIn = Map.groupBy(looks, (_, at) => clusters[at])
  expect([...looksIn.values()].map((own) => new Set(own).size)).toEqual(Array(10).fill(1))
  expect(clustersOf(vectors)).toEqual(clusters)
  expect([clustersOf([]), clustersOf([vectorOf(0)])]).toEqual([[], [1]])
})

test('each target shows once before any shows again, and the chosen sample comes first', async () => {
  const user = desk()
  const rows = ['a', 'a', 'a', 'b', 'b'].map((image, id) => ({
    id: `${id}`,
    image,
    expression: 'it',
    bbox_xyxy: [1, 1, 9, 9],
  }))
  const { datasetId: dataset } = await user.import(user.write('d.jsonl', jsonl(rows)))
  user.db.exec("UPDATE images SET path = '/' || name")
  for (const { imageId, targets } of unembeddedIn(user.db, dataset))
    for (const target of targets) saveEmbedding(user.db, imageId, target, vectorOf(imageId))
  expect([...new SampleIndex(user.db).ids({ dataset, like: 2 })]).toEqual([2, 4, 1, 3, 5])
})

test('embeddings rank the grid, and a weak group of look-alikes is a finding', async () => {
  const user = desk()
  const { db } = user
  const rows = Array.from({ length: 200 }, (_, id) => ({
    id: `${id}`,
    image: `${id}.jpg`,
    expression: 'it',
    bbox_xyxy: [10, 10, 30, 30 + id / 20],
    width: 64,
    height: 48,
  }))
  const { datasetId: dataset } = await user.import(user.write('d.jsonl', jsonl(rows)))
  db.exec("UPDATE images SET path = '/' || name")
  const answers = rows.map(({ id, bbox_xyxy }) => ({ id, bbox_xyxy: id % 10 === 3 ? null : bbox_xyxy }))
  const { runId } = await user.predict(user.write('p.jsonl', jsonl(answers)))
  expect(findingsOf(db, { runId }).findings).toEqual([])
  const index = new SampleIndex(db)
  expect([...index.ids({ dataset, like: 4 })].slice(0, 3)).toEqual([1, 2, 3])

  const wanted = unembeddedIn(db, dataset)
  expect(wanted.map(({ targets }) => targets.length)).toEqual(Array(200).fill(2))
  for (const [at, { imageId, targets }] of wanted.slice(0, 199).entries())
    for (const target of targets) saveEmbedding(db, imageId, target, vectorOf(target ? at % 10 : 20 + (at % 2), 0.01))
  clusterTargets(db, dataset)
  expect(looksStatusOf(db, dataset)).toEqual({ images: 200, embedded: 199 })
  expect(unembeddedIn(db, dataset)).toEqual(wanted.slice(199))

  const ranked = [...index.ids({ dataset, like: 4 })]
  expect([ranked[0], ranked.at(-1)]).toEqual([4, 200])
  expect(ranked.slice(0, 20).map((id) => id % 10)).toEqual(Array(20).fill(4))
  expect([...index.ids({ dataset, like: 4, lookAt: 'image' })].slice(0, 99).filter((id) => id % 2)).toEqual([])
  expect(() => index.ids({ dataset, looks: 'dark' })).toThrow('no embedding yet')
  saveDescription(db, 'dark', vectorOf(6))
  expect(index.ids({ run: runId, looks: 'dark', verdict: ['correct'] })[0] % 10).toBe(7)

  expect(findingsOf(db, { runId }).findings).toMatchObject([
    { filter: expect.stringMatching(/^lookAlikes=\d+$/), samples: 20, accuracy: 0 },
  ])
  db.exec("UPDATE images SET path = '/other.jpg' WHERE id = 1")
  expect(looksStatusOf(db, dataset).embedded).toBe(198)
})
