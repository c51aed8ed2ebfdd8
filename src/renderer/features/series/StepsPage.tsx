import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { ArrowLeft } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { Link, useLocation, useParams } from 'wouter'
import type { SampleAcrossSteps } from '../../../contract/series.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { HISTORY_TEXT } from '../../../core/series/history.ts'
import { imageUrl, orpc } from '../../api.ts'
import { routes, useUrlFilter } from '../../routes.ts'
import {
  Badge,
  formatCount,
  formatDecimal,
  IconButton,
  Loaded,
  Page,
  Slider,
  useHeldKeys,
  useShortcuts,
  Verdict,
} from '../../ui/index.ts'
import { answerMarks, BoxSwatch, type StyledBox, styledBoxes } from '../../viewer/BoxMark.tsx'
import { Viewer } from '../../viewer/Viewer.tsx'
import { ReviewPanel } from '../review/ReviewPanel.tsx'
import { SampleStepper, useSampleNavigation } from '../review/SampleStepper.tsx'
import { StepMark } from './StepMark.tsx'
import './series.css'

/** One sample across all the steps of a series. */
export function StepsPage(): ReactNode {
  const params = useParams()
  const [seriesId, sampleId] = [Number(params.id), Number(params.sampleId)]
  const filter = useUrlFilter()
  const [, navigate] = useLocation()
  const [runId, setRunId] = useState(filter.run)
  const input = { seriesId, sampleId }
  const query = useQuery(orpc.series.sample.queryOptions({ input, placeholderData: keepPreviousData }))
  useHeldKeys(query.isPending || query.isPlaceholderData, query.isError)
  const navigation = useSampleNavigation(sampleId, (id) => routes.seriesSample(seriesId, id, filter))
  const back = (): void => navigate(routes.series(seriesId))
  useShortcuts('Move', [{ keys: 'Escape', label: 'Back to the series', run: back }])

  return (
    <Page
      layout="fill"
      title={query.data?.expression ?? 'Sample'}
      leading={<IconButton icon={ArrowLeft} label="Back to the series" onPress={back} />}
      toolbar={filter.history?.map((history) => <Badge key={history}>{HISTORY_TEXT[history].label}</Badge>)}
      actions={<SampleStepper navigation={navigation} />}
    >
      <Loaded query={query}>{(sample) => <Steps sample={sample} runId={runId} onChoose={setRunId} />}</Loaded>
    </Page>
  )
}

interface Props {
  sample: SampleAcrossSteps
  runId: number | undefined
  onChoose(runId: number | undefined): void
}

function Steps({ sample, runId, onChoose }: Props): ReactNode {
  const { id, steps, truth } = sample
  const at = steps.findLastIndex((step) => step.runId === runId || !steps.some((other) => other.runId === runId))
  const { step, answer, runId: shownId } = steps[at] as SampleAcrossSteps['steps'][number]
  const choose = (place: number): void => onChoose(steps[place]?.runId ?? shownId)
  useShortcuts('Move', [
    { keys: ',', label: 'Earlier step', run: () => choose(at - 1) },
    { keys: '.', label: 'Later step', run: () => choose(at + 1) },
  ])
  const others = steps.flatMap((other, place) => (place === at ? [] : (other.answer?.prediction ?? [])))
  return (
    <div className="steps">
      <div className="steps-main">
        <Image
          key={id}
          sample={sample}
          marks={[
            ...styledBoxes(others, 'dropped'),
            ...styledBoxes(truth, 'truth'),
            ...answerMarks(answer, shownId, 0),
          ]}
        />
        <div className="steps-slider">
          <Slider label="Step" maxValue={steps.length - 1} value={at} onChange={choose} valueText={formatCount(step)} />
          <div className="steps-marks">
            {steps.map((own, place) => (
              <button key={own.step} type="button" aria-current={place === at} onClick={() => choose(place)}>
                <StepMark step={own.step} correct={own.answer?.correct} />
              </button>
            ))}
          </div>
          <p className="row muted small">
            <BoxSwatch kind="truth" /> Ground truth <BoxSwatch kind="prediction" runId={shownId} /> This step{' '}
            <BoxSwatch kind="dropped" /> Other steps
          </p>
        </div>
      </div>
      <aside className="steps-side stack" aria-label="This step">
        <div className="row">
          <h2>Step {formatCount(step)}</h2>
          {answer && <Verdict result={answer} />}
          {answer?.iou != null && <span className="muted number">IoU {formatDecimal(answer.iou)}</span>}
          <span className="grow" />
          {answer && <Link href={routes.sample(id, { run: shownId })}>Trace</Link>}
        </div>
        {answer?.reply ? (
          // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it
          <pre tabIndex={0}>{answer.reply}</pre>
        ) : (
          <p className="muted">
            {answer ? 'This step came without a reply.' : 'This step did not answer this sample.'}
          </p>
        )}
        {answer && <ReviewPanel sampleId={id} runId={shownId} />}
      </aside>
    </div>
  )
}

function Image({ sample, marks }: { sample: SampleAcrossSteps; marks: StyledBox[] }): ReactNode {
  const { imageId, size, expression } = sample
  const camera = useState(FITTED)
  return <Viewer src={imageId ? imageUrl(imageId) : null} size={size} alt={expression} camera={camera} marks={marks} />
}
