import { filterToText } from '../../../contract/filter.ts'
import type { ProbeFinding } from '../../../contract/findings.ts'
import { LEVEL } from '../../../core/findings/level.ts'
import { byImageOf } from '../../../core/probes/figures.ts'
import { differenceOf, holm } from '../../../core/statistics/statistics.ts'
import type { Database } from '../../store/database.ts'
import { answeredProbes, resultOf } from './report.ts'

const EXAMPLES = 4

/** The probes of a run's latest draw that show a fault, corrected for their number. */
export function probeFindings(db: Database, runId: number): ProbeFinding[] {
  const probes = answeredProbes(db, { runId }).filter(({ pairs }) => pairs.length > 0)
  const faults = probes.flatMap((probe): Omit<ProbeFinding, 'adjustedPValue'>[] => {
    const result = resultOf(db, probe)
    const { name, reading, sentence, chance, sameInterval, interval, difference } = result
    if (reading !== 'brittle' && reading !== 'shortcut') return []
    const isBrittle = reading === 'brittle'
    const among = probe.pairs.filter(({ wasRight }) => name !== 'erase' || wasRight)
    // A shortcut shows in answers that mostly stay, or else in accuracy above chance.
    const mostlyStays = name === 'erase' || (sameInterval?.[0] ?? 0) > 0.5
    const lead = differenceOf(
      byImageOf(among, ({ isSame, isRight, hits }) =>
        mostlyStays || !chance ? Number(isSame) - 0.5 : Number(isRight) - (hits[chance.name] ?? 0),
      ),
    )
    const members = probe.pairs.filter(({ isSame }) => isSame !== isBrittle)
    const telling = members.filter(({ wasRight, isRight }) => wasRight && (!isBrittle || !isRight))
    return [
      {
        kind: 'probe',
        probe: name,
        reading,
        sentence,
        where: `the answer ${isBrittle ? 'changed' : 'stayed'} under ${name}`,
        filter: filterToText(isBrittle ? { changedUnder: [name] } : { sameUnder: [name] }),
        samples: members.length,
        images: new Set(members.map(({ imageId }) => imageId)).size,
        pValue: (isBrittle ? result.pValue : lead.pValue) ?? 1,
        examples: [...new Map(telling.map(({ imageId, sourceId }) => [imageId, sourceId])).values()].slice(0, EXAMPLES),
        pointsAtStake: isBrittle ? -(difference as number) : 0,
        accuracy: result.accuracy as number,
        sourceAccuracy: result.sourceAccuracy as number,
        sameAnswer: result.sameAnswer as number,
        interval: isBrittle ? interval : null,
      },
    ]
  })
  const adjusted = holm([...faults.map(({ pValue }) => pValue), ...Array(probes.length - faults.length).fill(1)])
  return faults
    .map((fault, at) => ({ ...fault, adjustedPValue: adjusted[at] as number }))
    .filter(({ adjustedPValue }) => adjustedPValue < LEVEL)
}
