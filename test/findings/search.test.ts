import { expect, test } from 'vitest'
import { Contrasts, signedRoot } from '../../src/core/findings/contrast.ts'
import { GroupSearch } from '../../src/core/findings/search.ts'
import { seededRandom } from '../../src/core/random.ts'

const ROWS = 3000
const rowsWhere = (holds) => Int32Array.from({ length: ROWS }, (_, row) => row).filter(holds)
const images = Int32Array.from({ length: ROWS }, (_, row) => Math.floor(row / 6))

/** Half of the conditions hold of whole images, which is where a test that ignores them goes wrong. */
function conditionsOf(random) {
  return Array.from({ length: 40 }, (_, number) => {
    const draws = Array.from({ length: ROWS }, random)
    const share = [0.02, 0.1, 0.3, 0.5][number % 4]
    const rows = rowsWhere((row) => draws[number < 20 ? row : images[row]] < share)
    return { name: `c${number}`, rows, complexity: 1 }
  })
}
const conditions = conditionsOf(seededRandom(1))
const has = (number, row) => conditions[number].rows.includes(row)
const namesOf = (groups) =>
  groups.map((group) =>
    group.conditions
      .map(({ name }) => name)
      .sort()
      .join(' '),
  )

function failures(chanceOf, seed = 2) {
  const random = seededRandom(seed)
  return { values: Int8Array.from(images, (_, row) => Number(random() < chanceOf(row))), images, isPaired: false }
}

test('the likelihood ratios are those of scipy', () => {
  // chi2_contingency([[30, 70], [90, 810]], correction=False, lambda_='log-likelihood'), and a numerical maximum.
  const [group, rest] = [
    { count: 100, plus: 30, minus: 0 },
    { count: 900, plus: 90, minus: 0 },
  ]
  expect(signedRoot(group, rest, false) ** 2).toBeCloseTo(26.52777, 4)
  expect(signedRoot({ ...group, minus: 5 }, { ...rest, minus: 80 }, true) ** 2).toBeCloseTo(17.2797, 4)
  expect(signedRoot({ ...rest, minus: 80 }, { ...group, minus: 5 }, true)).toBeLessThan(0)
})

test('copies of a sample on one image add no evidence', () => {
  const { values } = failures((row) => (row < 100 ? 0.5 : 0.2))
  const once = { values: values.subarray(0, 500), images: rowsWhere((row) => row < 500), isPaired: false }
  const copied = { values: Int8Array.from(images, (image) => values[image]), images, isPaired: false }
  const sixfold = new Contrasts(copied).of(rowsWhere((row) => row < 600))
  expect(sixfold.designEffect).toBeCloseTo(6)
  expect(sixfold.z).toBeCloseTo(new Contrasts(once).of(rowsWhere((row) => row < 100)).z)
})

test('luck that is shared within images seldom makes a finding', () => {
  const search = new GroupSearch(conditions, ROWS)
  const shown = Array.from({ length: 100 }, (_, seed) => {
    const luck = Array.from({ length: ROWS }, seededRandom(1000 + seed))
    return search.run(failures((row) => (luck[images[row]] < 0.15 ? 0.9 : 0.02), seed)).found.length > 0
  })
  expect(shown.filter(Boolean).length).toBeLessThanOrEqual(5)
})

test('planted groups of one, two and three conditions are found once each, and their echoes are not', () => {
  const isPlanted = (row) => has(1, row) || (has(2, row) && has(6, row)) || (has(3, row) && has(7, row) && has(10, row))
  const { found } = new GroupSearch(conditions, ROWS).run(failures((row) => (isPlanted(row) ? 0.6 : 0.1)))
  expect(namesOf(found).sort()).toEqual(['c1', 'c10 c3 c7', 'c2 c6'])
})

test('of groups with nearly the same samples the simplest is shown, though another fits a little better', () => {
  const exact = { name: 'wordy', rows: conditions[1].rows.subarray(15), complexity: 2 }
  const outcome = failures((row) => (exact.rows.includes(row) ? 0.7 : 0.1))
  expect(namesOf(new GroupSearch([exact, ...conditions], ROWS).run(outcome).found)).toEqual(['c1'])
})

test('a gap between two runs is found in either direction, and more disagreement alone is no finding', () => {
  const random = seededRandom(3)
  const lead = (row) => {
    const [plus, minus] = has(1, row) ? [0.02, 0.4] : has(2, row) ? [0.3, 0.3] : [0.05, 0.05]
    const draw = random()
    return draw < plus ? 1 : draw < plus + minus ? -1 : 0
  }
  const values = Int8Array.from(images, (_, row) => lead(row))
  expect(namesOf(new GroupSearch(conditions, ROWS).run({ values, images, isPaired: true }).found)).toEqual(['c1'])
})

test('a weakness of the size that it says it could miss is found most of the time, and half of it seldom', () => {
  const tenth = { name: 'tenth', rows: rowsWhere((row) => images[row] % 10 === 0), complexity: 1 }
  const search = new GroupSearch([tenth, ...conditions], ROWS)
  const { detectable } = search.run(failures(() => 0.15))
  const timesFound = (gap) =>
    Array.from({ length: 40 }, (_, seed) => failures((row) => 0.15 + (images[row] % 10 === 0 ? gap : 0), seed)).filter(
      (outcome) => namesOf(search.run(outcome).found).includes('tenth'),
    ).length
  expect(timesFound(detectable)).toBeGreaterThanOrEqual(28)
  expect(timesFound(detectable / 2)).toBeLessThan(16)
})

test('a run that is all right, all wrong or empty has no finding', () => {
  const search = new GroupSearch(conditions, ROWS)
  for (const chance of [0, 1]) expect(search.run(failures(() => chance))).toMatchObject({ found: [], leads: [] })
  const none = { values: new Int8Array(), images: new Int32Array(), isPaired: false }
  expect(new GroupSearch([], 0).run(none)).toEqual({ found: [], leads: [], groups: 0, detectable: null })
})
