import { useQuery } from '@tanstack/react-query'
import { Play, Unplug } from 'lucide-react'
import type { CSSProperties, HTMLAttributes, ReactNode } from 'react'
import { estimateInWords } from '../../../../core/cost/estimate-text.ts'
import { underRule } from '../../../../core/geometry/benchmark-rule.ts'
import { partsOfImage } from '../../../../core/influence/asks.ts'
import { EFFECTS, effectOf, type Reply } from '../../../../core/influence/effect.ts'
import { scorePrediction } from '../../../../core/scoring/score.ts'
import { orpc } from '../../../api.ts'
import { Button, EmptyState, ErrorNotice, formatPercent, Notice, plural, Select } from '../../../ui/index.ts'
import { RunningJob } from '../../jobs/RunningJob.tsx'
import type { Inspection } from '../inspection.ts'
import { GRAINS, type Grain, type Influence, type Study, type Variant } from './use-influence.ts'
import './influence.css'

interface Props {
  inspection: Inspection
  influence: Influence
}

/** Says why no model can be asked about this result. */
export function NoInfluence({
  inspection: { image, result },
  isImported,
}: Pick<Props, 'inspection'> & { isImported: boolean }): ReactNode {
  if (isImported)
    return (
      <EmptyState icon={Unplug} title="An imported run cannot be asked again">
        This changes the words and the image and asks the model each time, but the run holds only its answers. Serve the
        model as an agent and make a run of it, or export the run's probes to answer them elsewhere.
      </EmptyState>
    )
  if (result?.trace && (image.isMissing || !result.trace.image))
    return <EmptyState title="This needs the image">Link its folder on the Datasets page.</EmptyState>
  return <EmptyState title="No answer yet">Open this sample in a run that has answered it.</EmptyState>
}

export function InfluencePanel({ retiredMethod, ...props }: Props & { retiredMethod: string | null }): ReactNode {
  const { words, parts, grain, setGrain, size } = props.influence
  const grains = (Object.keys(GRAINS) as Grain[]).map((id) => ({
    id,
    label: plural(partsOfImage(size, GRAINS[id]).length, 'part'),
  }))
  return (
    <div className="side-scroll stack influence">
      {retiredMethod && (
        <Notice tone="warning">This result was made by {retiredMethod}. Today's method is asked.</Notice>
      )}
      <section className="stack" aria-label="Which words matter?">
        <h2>Which words matter?</h2>
        {words.variants.length === 0 ? (
          <p className="muted">The expression has a single word, so none can be left out.</p>
        ) : (
          <>
            <ShadedWords {...props} />
            <Asking {...props} study={words} label="Leave out each word" />
            <Effects {...props} study={words} none="No single word changes the answer." />
          </>
        )}
      </section>
      <section className="stack" aria-label="Which parts matter?">
        <div className="row">
          <h2 className="grow">Which parts matter?</h2>
          <Select
            label="Parts"
            hideLabel
            options={grains}
            value={grain}
            onChange={setGrain}
            isDisabled={parts.asking.isPending}
          />
        </div>
        <Asking {...props} study={parts} label="Cover each part" />
        <Effects {...props} study={parts} none="No single part changes the answer." />
      </section>
      {(words.baseline || parts.baseline) && (
        <p className="muted small">
          Shades and percentages say how far the answer moved: 0% is the same box, and 100% shares nothing with it.
          Point at a word or a part to see its answer.
        </p>
      )}
    </div>
  )
}

function pointing(
  { point, pointed }: Influence,
  variant: Variant,
): HTMLAttributes<HTMLElement> & { 'data-lit'?: true } {
  const [on, off] = [() => point(variant), () => point(undefined)]
  return {
    onPointerEnter: on,
    onPointerLeave: off,
    onFocus: on,
    onBlur: off,
    'data-lit': pointed === variant || undefined,
  }
}

function ShadedWords({ influence }: Props): ReactNode {
  return (
    <p className="shaded-words">
      {influence.words.variants.map((variant, at) => (
        <span
          // biome-ignore lint/suspicious/noArrayIndexKey: a word may come twice
          key={at}
          data-effect={variant.effect?.kind}
          style={{ '--change': variant.effect?.change ?? 0 } as CSSProperties}
          title={variant.effect && EFFECTS[variant.effect.kind]}
          {...pointing(influence, variant)}
        >
          {variant.name}
        </span>
      ))}
    </p>
  )
}

/** The button with its price, or the progress. */
function Asking({ influence, study, label }: Props & { study: Study; label: string }): ReactNode {
  const { open, done, total, asking } = study
  const input = { ...influence.subject, asks: open }
  const estimate = useQuery(orpc.traces.estimate.queryOptions({ input, enabled: !asking.isPending, gcTime: 0 }))
  if (asking.isPending)
    return <RunningJob kind="ground" step="Asking the model…" count={{ done, total }} onStop={asking.cancel} />
  return (
    <>
      <div className="row influence-ask">
        <Button icon={Play} isDisabled={!estimate.data} onPress={() => asking.mutate()}>
          {done === 0 ? label : done < total ? 'Go on' : 'Ask again'}
        </Button>
        <span className="muted small">
          {estimate.data &&
            `${plural(open.length, 'question')}: ${estimate.data.calls > 0 ? estimateInWords(estimate.data) : 'no new model call'}.`}
        </span>
      </div>
      <ErrorNotice error={asking.error} />
      <ErrorNotice error={estimate.error} onRetry={() => void estimate.refetch()} />
    </>
  )
}

/** The changes that did something, the strongest first. */
function Effects({ inspection, influence, study, none }: Props & { study: Study; none: string }): ReactNode {
  const { baseline, variants, done, total } = study
  const { result, verdict, benchmarkRule: rule } = inspection
  const truth = verdict?.score ? inspection.truth : null
  if (!baseline || !result) return null
  const isRight = ({ prediction }: Reply): boolean | undefined =>
    truth
      ? scorePrediction(prediction.length > 0 ? 'chosen' : 'rejected', underRule(prediction, rule), truth).correct
      : undefined
  const telling = variants
    .filter(({ effect }) => effect && effect.kind !== 'same')
    .toSorted((a, b) => (b.effect?.change ?? 0) - (a.effect?.change ?? 0))
  const isAnother = (effectOf(result.prediction, baseline, influence.size).change ?? 0) >= 0.5
  return (
    <>
      {isAnother && (
        <Notice tone="warning">
          Asked again with nothing changed, the model gave another answer than this result's. Changes count from the new
          one.
        </Notice>
      )}
      {done === total && telling.length === 0 && <p>{none}</p>}
      {telling.length > 0 && (
        <ul className="plain-list">
          {telling.map((variant) => {
            const [reply, effect] = [variant.reply as Reply, variant.effect as NonNullable<Variant['effect']>]
            const turned = !reply.error && isRight(reply) !== isRight(baseline)
            return (
              <li key={variants.indexOf(variant)}>
                <button type="button" className="related-row influence-row" {...pointing(influence, variant)}>
                  <span>{variant.cover ? variant.name : `Without “${variant.name}”`}</span>
                  <span className="grow muted">
                    {EFFECTS[effect.kind]}
                    {reply.error && `: ${reply.error}`}
                    {turned && `, now ${isRight(reply) ? 'right' : 'wrong'}`}
                  </span>
                  {effect.change !== null && <span className="number">{formatPercent(effect.change, 0)}</span>}
                </button>
              </li>
            )
          })}
        </ul>
      )}
    </>
  )
}
