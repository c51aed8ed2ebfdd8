import { ChevronDown, ChevronRight, GitFork } from 'lucide-react'
import { type CSSProperties, type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { SampleDetail } from '../../../contract/traces.ts'
import { overlayColourOfRun } from '../../../core/colours.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { stagesOf } from '../../../core/methods/traits.ts'
import type { Stage } from '../../../core/pipeline/trace.ts'
import { showsTrueMask } from '../../../core/scoring/masks.ts'
import { useLabels } from '../../labels-in-use.ts'
import { routes } from '../../routes.ts'
import { Badge, Button } from '../../ui/index.ts'
import type { CameraState } from '../../viewer/use-camera.ts'
import { useInspection } from '../trace/inspection.ts'
import { judgedLabel } from '../trace/judged-label.ts'
import { LayerBar, type Layers, useLayers } from '../trace/LayerBar.tsx'
import { isDropped } from '../trace/marks.ts'
import { ResultViewer } from '../trace/ResultViewer.tsx'
import { isSameAt, StageSection } from '../trace/stages/Stages.tsx'
import { VerdictLine } from '../trace/VerdictLine.tsx'
import { letterOf, RunName } from './RunName.tsx'
import '../trace/workbench.css'

interface StageRow {
  stage: Stage
  /** The places of the runs that differ here from the first run that has the stage. */
  differing: number[]
  base: number
  /** Whether every run with a trace has the stage. */
  isCommon: boolean
}

function stageRows(samples: readonly SampleDetail[]): StageRow[] {
  const traced = samples.flatMap(({ result }, place) => (result?.trace ? [{ trace: result.trace, place }] : []))
  return stagesOf(...traced.map(({ trace }) => trace)).map((stage) => {
    const having = traced.filter(({ trace }) => stagesOf(trace).includes(stage))
    const [base] = having as [(typeof having)[0]]
    const differing = having.filter(({ trace }) => !isSameAt(stage, base.trace, trace)).map(({ place }) => place)
    return { stage, differing, base: base.place, isCommon: having.length === traced.length && traced.length > 1 }
  })
}

/** Grid rows: the verdicts, the images, and then a heading and a body for each stage. */
const headingRow = (index: number): number => 3 + 2 * index

/** One sample in a column for each run. Stages that are the same in all, or come before the runs part, start folded. */
export function RunColumns({ samples }: { samples: SampleDetail[] }): ReactNode {
  const camera = useState(FITTED)
  const answered = samples.map(({ result }) => result?.trace?.masks)
  const switches = useLayers(showsTrueMask(samples[0]?.label.truth ?? null, answered))
  const [toggled, setToggled] = useState<Stage[]>([])
  const [listsEarlier, setListsEarlier] = useState(false)
  const rows = stageRows(samples)
  const parting = rows.find(({ differing }) => differing.length > 0)
  const isSame = ({ isCommon, differing }: StageRow): boolean => isCommon && differing.length === 0
  const isBeforeParting = (row: StageRow): boolean => parting !== undefined && rows.indexOf(row) < rows.indexOf(parting)
  // On one line, so that the first difference is in view under the images.
  const gathered = listsEarlier ? [] : rows.filter(isBeforeParting)
  const isOpen = (row: StageRow): boolean =>
    (row.stage === 'select' || !(isSame(row) || isBeforeParting(row))) !== toggled.includes(row.stage)
  const toggle = (stage: Stage): void =>
    setToggled(toggled.includes(stage) ? toggled.filter((other) => other !== stage) : [...toggled, stage])
  const traces = samples.flatMap(({ result }) => result?.trace ?? [])
  const counts = {
    truth: samples[0]?.label.truth?.length ?? 0,
    prediction: samples.filter(({ result }) => result?.prediction.length).length,
    candidates: Math.max(0, ...traces.map(({ candidates }) => candidates.length)),
    dropped: Math.max(0, ...traces.map(({ detections }) => detections.filter(isDropped).length)),
    mask: traces.filter(({ masks }) => masks?.length).length + Number(Boolean(samples[0]?.segmentation)),
  }
  const remarkOn = (row: StageRow): string => {
    if (isSame(row)) return 'the same in every run'
    if (row.differing.length === 0) return traces.length > 1 ? 'not in every method' : ''
    return `${row.differing.map(letterOf).join(', ')} ${row.differing.length > 1 ? 'differ' : 'differs'} from ${letterOf(row.base)}`
  }
  return (
    <>
      <div className="across-scroll">
        <div
          className="across-grid"
          style={{ '--runs': samples.length, '--rows': headingRow(rows.length) - 1 } as CSSProperties}
        >
          {samples.map((sample, place) => (
            <Column
              key={sample.run?.id}
              sample={sample}
              place={place}
              camera={camera}
              layers={switches.layers}
              stages={rows.map((row) => (isOpen(row) ? row.stage : null))}
            />
          ))}
          {gathered.length > 0 && (
            <div className="row across-stage" style={{ gridRow: headingRow(0) }}>
              <Button
                size="small"
                variant="quiet"
                icon={ChevronRight}
                aria-expanded={false}
                onPress={() => setListsEarlier(true)}
              >
                {gathered.map(({ stage }) => stage).join(', ')}
              </Button>
              <span className="muted small">the same in every run{gathered.every(isSame) ? '' : ' that has them'}</span>
            </div>
          )}
          {rows.map(
            (row, index) =>
              !gathered.includes(row) && (
                <div
                  key={row.stage}
                  className="row across-stage"
                  data-parting={row === parting || undefined}
                  style={{ gridRow: headingRow(index) }}
                >
                  <Button
                    size="small"
                    variant="quiet"
                    icon={isOpen(row) ? ChevronDown : ChevronRight}
                    aria-expanded={isOpen(row)}
                    onPress={() => toggle(row.stage)}
                  >
                    {row.stage}
                  </Button>
                  {row === parting && (
                    <Badge tone="accent" icon={GitFork}>
                      First difference
                    </Badge>
                  )}
                  <span className="muted small">{remarkOn(row)}</span>
                </div>
              ),
          )}
        </div>
      </div>
      <LayerBar {...switches} counts={counts}>
        {parting
          ? `The runs first differ at the ${parting.stage} stage.`
          : rows.length > 0 && rows.every(isSame)
            ? 'The runs agree at every stage.'
            : undefined}
      </LayerBar>
    </>
  )
}

interface ColumnProps {
  sample: SampleDetail
  place: number
  /** Null for a folded one. */
  stages: (Stage | null)[]
  layers: Layers
  camera: CameraState
}

function Column({ sample, place, stages, layers, camera }: ColumnProps): ReactNode {
  const { id, run, result, image, label, segmentation } = sample
  const { truth, unscored } = judgedLabel(sample, label, useLabels())
  const inspection = useInspection(image, result, truth, sample.benchmarkRule, unscored)
  const trace = result?.trace
  return (
    <section
      className="across-column"
      aria-label={run?.name}
      style={{ gridColumn: place + 1, '--prediction': run && overlayColourOfRun(run.id) } as CSSProperties}
    >
      <div className="across-head">
        <RunName place={place} run={run ?? { id: 0, name: '' }}>
          <span className="grow" />
          {result && (
            <Link className="small" href={routes.sample(id, { run: run?.id })}>
              Open
            </Link>
          )}
        </RunName>
        {result ? <VerdictLine inspection={inspection} /> : <p className="muted">This run does not hold the sample.</p>}
      </div>
      <div className="across-image">
        <ResultViewer inspection={inspection} layers={layers} camera={camera} segmentation={segmentation} />
      </div>
      {stages.map(
        (stage, index) =>
          stage &&
          trace &&
          stagesOf(trace).includes(stage) && (
            <div key={stage} className="across-cell" style={{ gridRow: headingRow(index) + 1 }}>
              <StageSection stage={stage} inspection={inspection} trace={trace} />
            </div>
          ),
      )}
    </section>
  )
}
