import type { ReactNode } from 'react'
import type { Comparison } from '../../../contract/compare.ts'
import { NO_FIGURE, points, range, signedPoints } from '../../../core/scoring/figures.ts'
import { MASK_MEASURES, maskNote } from '../../../core/scoring/masks.ts'
import type { Interval } from '../../../core/statistics/statistics.ts'
import { routes } from '../../routes.ts'
import { formatDecimal, Panel, plural } from '../../ui/index.ts'
import { answerMarks } from '../../viewer/BoxMark.tsx'
import { SampleCards } from '../analyse/SampleCards.tsx'
import type { Focus } from './address.ts'
import { letterOf, RunName } from './RunName.tsx'

const CARDS_AT_FIRST = 5

function Figure({
  text,
  interval,
  format,
}: {
  text: string
  interval: Interval | null
  format: typeof signedPoints
}): ReactNode {
  return (
    <td className="number">
      {text}
      {interval && <div className="muted small">{range(interval, format)}</div>}
    </td>
  )
}

/** The runs that answer with masks, and the differences of the pair in focus. */
export function MaskPanel({ comparison, focus }: { comparison: Comparison; focus: Focus }): ReactNode {
  const { runs, maskPairs, rule } = comparison
  const scored = Math.max(...runs.map(({ masks }) => masks))
  if (scored === 0) return null
  const placeOf = (name: string): number => runs.findIndex((run) => run.name === name)
  const pair =
    maskPairs.find(({ a, b }) => runs[placeOf(a)]?.id === focus.a && runs[placeOf(b)]?.id === focus.b) ?? maskPairs[0]
  const runIds = runs.map(({ id }) => id)
  const places = pair ? [pair.a, pair.b].map(placeOf) : []
  return (
    <Panel title="Masks" description={`In percent, on ${plural(scored, 'shared sample')}, with 95% intervals`}>
      <table className="table tight-table mask-table">
        <thead>
          <tr>
            <td />
            {MASK_MEASURES.map(({ label }) => (
              <th key={label} scope="col">
                {label}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {runs.map(
            (run, place) =>
              run.masks > 0 && (
                <tr key={run.id}>
                  <th scope="row">
                    <RunName place={place} run={run} />
                  </th>
                  {MASK_MEASURES.map(({ label, figureIn, intervalIn }) => (
                    <Figure key={label} text={points(figureIn(run))} interval={intervalIn(run)} format={points} />
                  ))}
                </tr>
              ),
          )}
          {pair && (
            <tr>
              <th scope="row">
                {letterOf(placeOf(pair.a))} minus {letterOf(placeOf(pair.b))}, paired
              </th>
              {pair.leads.map(({ measure, difference, interval }) => (
                <Figure
                  key={measure}
                  text={difference === null ? NO_FIGURE : signedPoints(difference)}
                  interval={interval}
                  format={signedPoints}
                />
              ))}
            </tr>
          )}
        </tbody>
      </table>
      {pair && <p>{pair.sentence}</p>}
      <p className="muted small">{maskNote(rule)}</p>
      {pair && pair.widest.length > 0 && (
        <SampleCards
          sampleIds={pair.widest}
          runIds={runIds}
          atFirst={CARDS_AT_FIRST}
          hrefOf={(id) => routes.compareSample(id, runIds, focus.filter)}
          boxesOf={({ results }) =>
            places.flatMap((place, at) => answerMarks(results[place], runIds[place] ?? 0, at, letterOf(place)))
          }
          footOf={({ results }) =>
            places.map((place) => `${letterOf(place)} ${formatDecimal(results[place]?.masks?.iou ?? 0)}`).join(' · ')
          }
        >
          <h3>Where their masks' IoUs differ most</h3>
        </SampleCards>
      )}
    </Panel>
  )
}
