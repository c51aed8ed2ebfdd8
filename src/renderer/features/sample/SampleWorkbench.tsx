import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import type { Label, LabelledSample } from '../../../contract/annotate.ts'
import type { SampleDetail } from '../../../contract/traces.ts'
import { plainFields } from '../../../core/answers/fields.ts'
import { isBlameless } from '../../../core/scoring/failure-text.ts'
import type { LabelSet } from '../../../core/scoring/labels.ts'
import { type Miss, missOf } from '../../../core/scoring/miss.ts'
import type { Blame } from '../../../core/scoring/score.ts'
import { formatIou, verdictOf } from '../../../core/scoring/verdict.ts'
import { useLabels } from '../../labels-in-use.ts'
import { routes } from '../../routes.ts'
import { Badge, BLAME_TEXT, MISS_TEXT, useShortcuts } from '../../ui/index.ts'
import { focusBox } from '../../viewer/BoxEditor.tsx'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { AdoptList } from '../annotate/AdoptList.tsx'
import { LabelPanel } from '../annotate/LabelPanel.tsx'
import { isSameTruth, useLabel } from '../annotate/use-label.ts'
import { ImageNotice } from '../datasets/ImageNotice.tsx'
import { TrialButton } from '../runs/trial/TrialButton.tsx'
import { useInspection } from '../trace/inspection.ts'
import { judgedLabel } from '../trace/judged-label.ts'
import { Related } from '../trace/Related.tsx'
import { type TabId, Workbench } from '../trace/Workbench.tsx'

interface Props {
  sample: SampleDetail
  tab: TabId
  onTab(tab: TabId): void
}

/** A dataset's sample: its result if it has one, its label, and what else its image holds. */
export function SampleWorkbench({ sample, tab, onTab }: Props): ReactNode {
  const { image, result, run, source, siblings } = sample
  const labelling = useLabel(sample, tab === 'label' ? image : null)
  const { label, change } = labelling
  // While the label is being changed, the result is judged by what it is becoming.
  const inUse = useLabels()
  const labels = tab === 'label' ? 'corrected' : inUse
  const judged = judgedLabel(sample, label, labels)
  const inspection = useInspection(image, result, judged.truth, sample.benchmarkRule, judged.unscored)
  const [pointed, setPointed] = useState<number | null>(null)
  const sibling = tab === 'related' ? siblings.find(({ id }) => id === pointed && id !== sample.id) : undefined

  const isWrong = result && judged.truth && inspection.verdict?.score?.correct === false
  const truthOf = (each: LabelledSample): Label['truth'] => (labels === 'source' ? each.source : each.label).truth
  const labelled = siblings.flatMap((each) => truthOf(each) ?? [])
  const missed = isWrong ? missOf(result.prediction, judged.truth ?? [], labelled) : null
  const otherWords = siblings.find((each) => truthOf(each)?.some((box) => box === missed?.other))?.label.expression

  function editBox(): Promise<void> {
    onTab('label')
    return focusBox()
  }

  useShortcuts('Trace', [{ keys: 'o', label: 'Other expressions and runs', run: () => onTab('related') }])
  useShortcuts('Label', [
    { keys: 'e', label: 'Edit the label', run: () => onTab('label') },
    { keys: 'b', label: 'Move the ground-truth box with the arrows', run: editBox },
    { keys: 'x', label: 'Exclude the sample, or take it back', run: () => change({ excluded: !label.excluded }) },
  ])

  const labelTab = (
    <LabelPanel labelling={labelling} size={image.size}>
      <AdoptList inspection={inspection} onAdopt={(truth) => change({ truth, origin: 'model-proposed' })} />
    </LabelPanel>
  )
  return (
    <Workbench
      inspection={inspection}
      expression={label.expression}
      record={sample.run?.record ?? null}
      settings={sample.run?.settings ?? null}
      from={run ? { runId: run.id, sampleId: sample.id } : undefined}
      tab={tab}
      onTab={onTab}
      noTrace={whyNoTrace(sample)}
      remarks={
        <>
          <ImageNotice image={image} datasetId={sample.datasetId} />
          {tab !== 'label' && <Remarks sample={sample} label={label} labels={labels} miss={missed?.miss} />}
        </>
      }
      tryOnRun={run?.settings ? (settings) => <TrialButton runId={run.id} settings={settings} /> : undefined}
      facts={[
        sample.split,
        sample.category,
        ...plainFields(sample.fields).map((pair) => pair.join(': ')),
        sample.sourceId,
        image.name,
      ]
        .filter(Boolean)
        .join(' · ')}
      segmentation={tab === 'label' ? null : sample.segmentation}
      extraMarks={[
        ...styledBoxes(missed?.other && [missed.other], 'other-object', `Other object: ${otherWords}`),
        ...(isSameTruth(label.truth, source.truth)
          ? []
          : labels === 'source'
            ? styledBoxes(label.truth, 'source', 'Corrected label')
            : styledBoxes(source.truth, 'source', 'Source label')),
        ...styledBoxes(labels === 'source' ? label.also : judged.rivals, 'source', 'Also right'),
        ...styledBoxes(sibling?.label.truth, 'alternative', sibling?.label.expression).map((mark) => ({
          ...mark,
          emphasis: 'spotlit' as const,
        })),
      ]}
      editing={tab === 'label' ? labelling.editing : undefined}
      extraTabs={[
        { id: 'label', label: 'Label', content: labelTab },
        {
          id: 'related',
          label: `Same image (${siblings.length})`,
          content: <Related sample={sample} onPoint={setPointed} />,
        },
      ]}
    />
  )
}

function whyNoTrace({ run, result, runs, datasetId }: SampleDetail): { title: string; detail: ReactNode } {
  if (result?.outcome === 'pending') return { title: 'Pending', detail: 'The trace appears when the run gets here.' }
  if (result) return { title: 'No trace', detail: 'This prediction was imported, without the steps that led to it.' }
  const detail =
    runs.length > 0 ? (
      'The runs that hold this sample are under “Same image”.'
    ) : (
      <>
        Try a method on this sample alone, or <Link href={routes.newRun({ dataset: datasetId })}>start a run</Link>.
      </>
    )
  return { title: run ? `“${run.name}” does not hold this sample` : 'No run is chosen', detail }
}

/** How the label differs from the source's, and how the result fares under the labels that are not in use. */
function Remarks({
  sample,
  label,
  labels,
  miss,
}: {
  sample: SampleDetail
  label: Label
  labels: LabelSet
  miss: Miss | undefined
}): ReactNode {
  const { source, result } = sample
  const isBoxCorrected = !isSameTruth(label.truth, source.truth)
  const otherLabels = labels === 'source' ? 'corrected' : 'source'
  const { truth, unscored } = judgedLabel(sample, label, otherLabels)
  const other = result && !unscored && verdictOf(result, truth).score
  const remarks = [
    miss && miss !== 'no-box' && (
      <span key="miss">
        <strong>{MISS_TEXT[miss].label}.</strong> {MISS_TEXT[miss].meaning}.
      </span>
    ),
    label.excluded && (
      <Badge key="excluded" tone="warning">
        Excluded
      </Badge>
    ),
    label.truth === null && <Badge key="unlabelled">Unlabelled</Badge>,
    label.truth?.length === 0 && <Badge key="none">Means no object</Badge>,
    isBoxCorrected && (
      <Badge key="box" tone="accent">
        Box corrected
      </Badge>
    ),
    label.also.length > 0 && (
      <Badge key="also" tone="accent">
        Ambiguous
      </Badge>
    ),
    (isBoxCorrected || label.also.length > 0) && other && (
      <span key="other">
        Against the {otherLabels} label: {verdictInWords(other.blame)}, IoU {formatIou(other.iou)}.
      </span>
    ),
    label.expression !== source.expression && <span key="words">The source says “{source.expression}”.</span>,
  ].filter(Boolean)
  return remarks.length > 0 && <p className="remarks row wrap small">{remarks}</p>
}

function verdictInWords(blame: Blame | null): string {
  if (!blame) return 'correct'
  return isBlameless(blame) ? 'wrong' : BLAME_TEXT[blame].label.toLowerCase()
}
