import { ArrowRightToLine, EyeOff, FlaskConical } from 'lucide-react'
import { type PointerEvent, type ReactNode, useState } from 'react'
import type { Settings } from '../../../core/config/settings.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { type RunRecord, retiredMethodOf } from '../../../core/runs/record.ts'
import { warningsOf } from '../../../core/runs/warnings.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { showsTrueMask } from '../../../core/scoring/masks.ts'
import { Button, EmptyState, focusSoon, IconButton, Tabs, useShortcuts } from '../../ui/index.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import type { Mark } from '../../viewer/BoxMark.tsx'
import { useMe } from '../review/use-reviewer.ts'
import { InfluencePanel, NoInfluence } from './influence/InfluencePanel.tsx'
import { InfluenceViewer } from './influence/InfluenceViewer.tsx'
import { useInfluence } from './influence/use-influence.ts'
import { type Inspection, reveal } from './inspection.ts'
import { LayerBar, useLayers } from './LayerBar.tsx'
import { SmallWarnings } from './ModelFields.tsx'
import { isDropped } from './marks.ts'
import { masksOf, ResultViewer } from './ResultViewer.tsx'
import { Stages } from './stages/Stages.tsx'
import { stepBoxesOf } from './step-boxes.ts'
import type { Task } from './use-grounding.ts'
import { AmbiguityLine, VerdictLine } from './VerdictLine.tsx'
import { SideBySide } from './what-if/SideBySide.tsx'
import { useWhatIf } from './what-if/use-what-if.ts'
import { WhatIfForm } from './what-if/WhatIfForm.tsx'
import './workbench.css'

export type TabId = 'stages' | 'what-if' | 'influence' | 'label' | 'related'

interface Props {
  inspection: Inspection
  expression: string
  /** How the result was made, and what a what-if starts with. Both are null where no method here made it. */
  record: RunRecord | null
  settings: Settings | null
  /** The result on show, where it is a run's. */
  from?: Task['from']
  tab: TabId
  onTab(tab: TabId): void
  /** Says why there is no trace. */
  noTrace?: { title: string; detail: ReactNode }
  extraTabs?: { id: TabId; label: ReactNode; content: ReactNode }[]
  /** Under the verdict. */
  remarks?: ReactNode
  /** Beside the layers. */
  facts?: string
  segmentation?: Segmentation | null
  extraMarks?: readonly Mark[]
  editing?: Editing | undefined
  /** Offers to try what-if's settings on the result's whole run. */
  tryOnRun?: ((settings: Settings) => ReactNode) | undefined
}

/** A tab keeps the arrow keys while it has the focus; after a click they should still move between samples. */
function releaseTab({ target }: PointerEvent): void {
  if (target instanceof HTMLElement && target.role === 'tab') target.blur()
}

/** The image and, beside it, the stages and the what-if form. It fills two cells of a `.workbench` grid. */
export function Workbench(props: Props): ReactNode {
  const {
    inspection,
    expression,
    record,
    settings,
    tab,
    onTab,
    noTrace,
    extraTabs = [],
    segmentation,
    extraMarks,
    editing,
  } = props
  const trace = inspection.result?.trace
  const stepBoxes = stepBoxesOf(trace).filter(({ number }) => number)
  const candidates = [...(trace?.candidates ?? []), ...stepBoxes.map(({ id }) => ({ detection: id }))]
  const camera = useState(FITTED)
  const switches = useLayers(showsTrueMask(inspection.truth, [trace?.masks]))
  const whatIf = useWhatIf(inspection, expression, settings, props.from)
  const hidesSettings = useMe().isBlind && props.from !== undefined
  const tried = tab === 'what-if' && !hidesSettings ? whatIf.tried : null

  const influence = useInfluence(inspection, settings, props.from)
  const studied = tab === 'influence' && !hidesSettings ? influence : null
  const retiredMethod = record && retiredMethodOf(record)
  const lostAt = inspection.verdict?.stage

  function stepCandidate(by: number): void {
    const at = candidates.findIndex(({ detection }) => detection === inspection.lit?.detection)
    const next = candidates.at(at < 0 ? Math.min(by, 0) : (at + by) % candidates.length)
    if (!next) return
    reveal(inspection, next.detection)
    inspection.light(next.detection, 'text')
  }

  async function openWhatIf(): Promise<void> {
    onTab('what-if')
    if (!hidesSettings) await focusSoon('.side-form [name=query]')
  }

  function showLoss(): void {
    onTab('stages')
    requestAnimationFrame(() => document.querySelector('.stage[data-state=lost]')?.scrollIntoView())
  }

  useShortcuts('Trace', [
    { keys: 'l', label: 'Go to the stage that lost the target', run: showLoss },
    { keys: 's', label: 'Stages', run: () => onTab('stages') },
    { keys: 'w', label: 'What if', run: openWhatIf },
    { keys: 'i', label: 'Which words and parts matter', run: () => onTab('influence') },
    { keys: 'j', label: 'Next candidate', run: () => stepCandidate(1) },
    { keys: 'k', label: 'Previous candidate', run: () => stepCandidate(-1) },
  ])

  const viewerOf = (shown: Inspection): ReactNode => (
    <ResultViewer
      inspection={shown}
      layers={switches.layers}
      camera={camera}
      segmentation={segmentation}
      extraMarks={extraMarks}
      editing={editing}
    />
  )
  const stages = trace ? (
    <div className="side-scroll stack">
      {record && !hidesSettings && <SmallWarnings texts={warningsOf(record)} />}
      <Stages inspection={inspection} trace={trace} />
    </div>
  ) : (
    <EmptyState
      title={noTrace?.title ?? 'No trace'}
      action={
        <Button icon={FlaskConical} onPress={openWhatIf}>
          Ground it now
        </Button>
      }
    >
      {noTrace?.detail}
    </EmptyState>
  )
  const shown = [trace, tried?.trace].flatMap((one) => one ?? [])
  const counts = {
    truth: editing ? 0 : (inspection.truth?.length ?? 0),
    prediction: (inspection.result?.prediction.length ?? 0) + (tried?.trace.prediction.length ?? 0),
    candidates: studied
      ? 0
      : Math.max(
          stepBoxes.filter(({ step }) => step === inspection.step).length,
          ...shown.map((one) => one.candidates.length),
        ),
    dropped: studied ? 0 : Math.max(0, ...shown.map((one) => one.detections.filter(isDropped).length)),
    mask: studied ? 0 : masksOf(inspection, segmentation).length,
  }
  const hidden = (name: string): ReactNode => (
    <EmptyState icon={EyeOff} title={`${name} is hidden while you review blind`}>
      It shows the run's models and config.
    </EmptyState>
  )

  return (
    <>
      <div className="workbench-main">
        {tried ? (
          <SideBySide original={inspection} tried={tried} viewerOf={viewerOf} />
        ) : (
          <>
            <VerdictLine inspection={inspection}>
              {lostAt && (
                <IconButton
                  size="small"
                  icon={ArrowRightToLine}
                  label={trace?.steps ? 'Go to that step (L)' : `Go to the ${lostAt} stage (L)`}
                  onPress={showLoss}
                />
              )}
            </VerdictLine>
            <AmbiguityLine confidence={trace?.confidence} />
            {props.remarks}
            {studied ? (
              <InfluenceViewer inspection={inspection} influence={studied} layers={switches.layers} camera={camera} />
            ) : (
              viewerOf(inspection)
            )}
          </>
        )}
        <LayerBar {...switches} counts={counts}>
          {props.facts}
        </LayerBar>
      </div>
      <div className="workbench-side" onPointerUp={releaseTab}>
        <Tabs
          label="Beside the image"
          value={tab}
          onChange={onTab}
          tabs={[
            { id: 'stages', label: 'Stages', content: stages },
            {
              id: 'what-if',
              label: 'What if',
              content: hidesSettings ? (
                hidden('What if')
              ) : (
                <WhatIfForm
                  inspection={inspection}
                  whatIf={whatIf}
                  retiredMethod={retiredMethod}
                  tryOnRun={props.tryOnRun}
                />
              ),
            },
            {
              id: 'influence',
              label: 'Influence',
              content: hidesSettings ? (
                hidden('Influence')
              ) : influence ? (
                <InfluencePanel inspection={inspection} influence={influence} retiredMethod={retiredMethod} />
              ) : (
                <NoInfluence inspection={inspection} isImported={inspection.result !== null && !settings} />
              ),
            },
            ...extraTabs,
          ]}
        />
      </div>
    </>
  )
}
