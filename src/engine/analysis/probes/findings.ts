import { filterToText } from '../../../contract/filter.ts'
import type { ProbeFinding } from '../../../contract/findings.ts'
import { LEVEL } from '../../../core/findings/level.ts'
import type { BaselineName } from '../../../core/probes/baselines.ts'
import { byImageOf, type Pair } from '../../../core/probes/figures.ts'
import { MOST, type Said } from '../../../core/probes/reading.ts'
import { differenceOf, holm } from '../../../core/statistics/statistics.ts'
import type { Database } from '../../store/database.ts'
import { answeredProbes, resultOf } from './report.ts'

const EXAMPLES = 4

/** For each sign of a fault, a value whose mean is zero where it would just not hold. */
const LEADS: Record<NonNullable<Said['sign']>, (pair: Pair, chance: BaselineName) => number> = {
  loss: ({ isRight, wasRight }) => Number(isRight) - Number(wasRight),
  moving: ({ isSame }) => Number(isSame) - MOST,
  staying: ({ isSame }) => Number(isSame) - 0.5,
  'above-chance': ({ isRight, hits }, chance) => Number(isRight) - (hits[chance] ?? 0),
}

/** The probes of a run's latest draw that show a fault, corrected for their number. */
export function probeFindings(db: Database, runId: number): ProbeFinding[] {
  const probes = answeredProbes(db, { runId }).filter(({ pairs }) => pairs.length > 0)
  const faults = probes.flatMap((probe): Omit<ProbeFinding, 'adjustedPValue'>[] => {
    const result = resultOf(db, probe)
    const { name, reading, sentence, chance, interval, difference, sign } = result
    if (!sign) return []
    const isBrittle = reading === 'brittle'
    const among = probe.pairs.filter(({ wasRight }) => name !== 'erase' || wasRight)
    const lead = differenceOf(byImageOf(among, (pair) => LEADS[sign](pair, chance?.name ?? 'mean')))
    const members = probe.pairs.filter(({ isSame }) => isSame !== isBrittle)
    const telling = members.filter(({ wasRight, isRight }) => wasRight && (!isBrittle || !isRight))
    return [
      {
        kind: 'probe',
        probe: name,
        reading: isBrittle ? 'brittle' : 'shortcut',
        sentence,
        where: `the answer ${isBrittle ? 'changed' : 'stayed'} under ${name}`,
        filter: filterToText(isBrittle ? { changedUnder: [name] } : { sameUnder: [name] }),
        samples: members.length,
        images: new Set(members.map(({ imageId }) => imageId)).size,
        pValue: lead.pValue ?? 1,
        examples: [...new Map(telling.map(({ imageId, sourceId }) => [imageId, sourceId])).values()].slice(0, EXAMPLES),
        pointsAtStake: sign === 'loss' ? -(difference as number) : 0,
        accuracy: result.accuracy as number,
        sourceAccuracy: result.sourceAccuracy as number,
        sameAnswer: result.sameAnswer as number,
        interval: sign === 'loss' ? interval : null,
      },
    ]
  })
  const adjusted = holm([...faults.map(({ pValue }) => pValue), ...Array(probes.length - faults.length).fill(1)])
  return faults
    .map((fault, at) => ({ ...fault, adjustedPValue: adjusted[at] as number }))
    .filter(({ adjustedPValue }) => adjustedPValue < LEVEL)
}
