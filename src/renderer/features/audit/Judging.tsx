import { type ReactNode, useState } from 'react'
import { type Correction, REASON_LIMIT } from '../../../contract/annotate.ts'
import type { AuditItem, QueueEntry } from '../../../contract/audit.ts'
import { LABEL_VERDICT_TEXT, LABEL_VERDICTS, type LabelVerdict, verdictsIn } from '../../../core/audit/verdicts.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { Badge, Button, focusSoon, TextField, usePreference, useShortcuts } from '../../ui/index.ts'
import { type Mark, styledBoxes } from '../../viewer/BoxMark.tsx'
import { Viewer } from '../../viewer/Viewer.tsx'
import { useMe } from '../review/use-reviewer.ts'
import { OBJECT_KEYS, type Offer, objectOffers, RUN_KEYS, runOffers } from './offers.ts'
import { type AuditQueue, sourceOf, verdictInWords } from './use-audit-queue.ts'
import { useVerdict, type Verdicting } from './use-verdict.ts'
import '../trace/workbench.css'
import './audit.css'

const HINTS = {
  'wrong-box': 'Arrows move the box and Shift resizes it. Drag to draw, or take a box by its key.',
  'wrong-words': 'Only runs that are asked the new words are scored on them.',
  ambiguous: 'Add the other objects that fit: by their keys, with N for a new box, or by dragging.',
}

function labelMarks({ truth }: AuditItem, { correction, mending }: Verdicting): Mark[] {
  const isReplaced = correction.truth !== null || mending === 'ambiguous'
  return [
    ...styledBoxes(truth, isReplaced ? 'source' : 'truth', 'Label').map(
      (mark): Mark => ({ ...mark, emphasis: isReplaced ? undefined : 'lit' }),
    ),
    ...styledBoxes(mending === 'wrong-box' ? [] : correction.truth, 'truth', 'New box'),
    ...styledBoxes(mending === 'ambiguous' ? [] : correction.also, 'truth', 'Also'),
  ]
}

const marksOf = (offers: readonly Offer[], kind: Mark['kind']): Mark[] =>
  offers.flatMap(({ shown, key, colour }) => shown.map((box) => ({ box, kind, label: key, ...(colour && { colour }) })))

interface Props {
  item: AuditItem
  entry: QueueEntry
  queue: AuditQueue
  onLeave(): void
  children: ReactNode
}

/** The source label is what is judged, so it is always on show. A fix stands beside it. */
export function Judging({ item, entry, queue: { unsaved, judge }, onLeave, children }: Props): ReactNode {
  const { isBlind } = useMe()
  const camera = useState(FITTED)
  const own = item.verdicts.find(({ isOwn }) => isOwn)
  const given = unsaved ?? { correction: item.correction, reason: own?.reason ?? '' }
  const verdict = useVerdict(item, given, judge)
  const { mending, correction, editing, choose, take, confirm, cancel } = verdict
  const [helps, setHelps] = usePreference('audit boxes', ['shown', 'hidden'])
  const [runs, objects] = helps === 'shown' ? [runOffers(item, isBlind), objectOffers(item)] : [[], []]
  const isJudged = Boolean(unsaved ?? entry.standing)
  const takeBy = (key: string): unknown => {
    const offer = [...runs, ...objects].find((one) => one.key?.toLowerCase() === key)
    return offer && take(offer)
  }
  const toggleHelps = (): void => setHelps(helps === 'shown' ? 'hidden' : 'shown')
  const once = { isOnce: true }
  useShortcuts('Judge the label', [
    ...LABEL_VERDICTS.map((one, at) => ({
      ...once,
      keys: `${at + 1}`,
      label: LABEL_VERDICT_TEXT[one].label,
      run: () => choose(one),
    })),
    { ...once, keys: RUN_KEYS, display: 'A … E', label: "Take a run's box", run: takeBy },
    { ...once, keys: OBJECT_KEYS, display: '6 … 0', label: "Take another object's box", run: takeBy },
    { ...once, keys: 'n', label: 'Add a box to the fix', run: verdict.addBox, isDisabled: !editing },
    { ...once, keys: 'Enter', label: 'Give the verdict on show', run: confirm, isDisabled: !mending && !isJudged },
    { ...once, keys: 'Escape', label: 'Give up the fix, or go to the report', run: mending ? cancel : onLeave },
    { keys: 'r', label: 'Give a reason', run: () => focusSoon('.audit-reason input') },
    { keys: 'h', label: 'Hide or show the other boxes', run: toggleHelps },
  ])

  const chosen: LabelVerdict[] = mending ? [mending] : isJudged ? verdictsIn(correction) : []
  return (
    <div className="workbench audit">
      <div className="workbench-main">
        <div className="audit-label">
          <h2>{item.expression}</h2>
          {mending === 'wrong-words' ? (
            <TextField
              className="audit-words"
              label="New words"
              hideLabel
              maxLength={2000}
              value={correction.expression ?? ''}
              onChange={verdict.reword}
              onFocus={({ target }) => (target as HTMLInputElement).select()}
              onKeyDown={({ key, repeat }) => !repeat && (key === 'Enter' ? confirm() : key === 'Escape' && cancel())}
            />
          ) : (
            <Fixes item={item} correction={correction} />
          )}
        </div>
        <Viewer
          src={sourceOf(item)}
          size={item.size}
          alt={item.expression}
          camera={camera}
          marks={[...marksOf(objects, 'candidate'), ...marksOf(runs, 'prediction'), ...labelMarks(item, verdict)]}
          editing={editing}
        />
      </div>
      <div className="workbench-side">
        <div className="side-scroll stack">
          {children}
          <fieldset className="audit-keys" aria-label="Verdict">
            {LABEL_VERDICTS.map((one, at) => (
              <Button
                key={one}
                variant="quiet"
                aria-pressed={chosen.includes(one)}
                preventFocusOnPress
                onPress={() => choose(one)}
              >
                <kbd>{at + 1}</kbd>
                <strong>{LABEL_VERDICT_TEXT[one].label}</strong>
                <span className="muted small truncate">{LABEL_VERDICT_TEXT[one].meaning}</span>
              </Button>
            ))}
          </fieldset>
          {mending && (
            <div className="audit-hint stack">
              <p>{HINTS[mending]}</p>
              <div className="row">
                <Button variant="primary" size="small" onPress={confirm}>
                  Save <kbd>Enter</kbd>
                </Button>
                <Button size="small" onPress={cancel}>
                  Cancel <kbd>Esc</kbd>
                </Button>
              </div>
            </div>
          )}
          <Offers title="Take a run's box" offers={runs} onTake={take} />
          <Offers title="Take another labelled object" offers={objects} onTake={take} />
          <Background item={item} entry={entry} isBlind={isBlind} />
        </div>
        <div className="side-foot row">
          <TextField
            className="audit-reason grow"
            label="Reason"
            hideLabel
            placeholder="A reason for the errata (R)"
            maxLength={REASON_LIMIT}
            value={verdict.reason}
            onChange={verdict.explain}
            onKeyDown={({ key, target }) => key === 'Enter' && (target as HTMLElement).blur()}
          />
          <Button preventFocusOnPress onPress={toggleHelps}>
            {helps === 'shown' ? 'Hide' : 'Show'} boxes <kbd>H</kbd>
          </Button>
        </div>
      </div>
    </div>
  )
}

function Fixes({ item, correction }: { item: AuditItem; correction: Correction }): ReactNode {
  const isFine = verdictsIn(correction)[0] === 'fine'
  return (
    <>
      {correction.expression && <p>Now “{correction.expression}”</p>}
      {item.truth.length === 0 && <Badge>The label has no object</Badge>}
      {!isFine && (
        <Badge tone="accent">{correction.truth?.length === 0 ? 'Now no object' : verdictInWords(correction)}</Badge>
      )}
    </>
  )
}

function Offers({ title, offers, onTake }: { title: string; offers: Offer[]; onTake(offer: Offer): void }): ReactNode {
  if (offers.length === 0) return null
  return (
    <section className="audit-keys" aria-label={title}>
      <h3 className="eyebrow">{title}</h3>
      {offers.map((offer, at) => (
        <Button
          // biome-ignore lint/suspicious/noArrayIndexKey: the list is fixed for a sample
          key={at}
          variant="quiet"
          isDisabled={offer.boxes.length === 0}
          preventFocusOnPress
          onPress={() => onTake(offer)}
        >
          <kbd style={offer.colour ? { background: offer.colour, color: 'var(--on-overlay)' } : {}}>
            {offer.key ?? '·'}
          </kbd>
          <span className="grow truncate" title={offer.text}>
            {offer.text}
          </span>
          <span className="muted small">{offer.note}</span>
        </Button>
      ))}
    </section>
  )
}

function Background({ item, entry, isBlind }: Pick<Props, 'item' | 'entry'> & { isBlind: boolean }): ReactNode {
  const synonyms = item.objects.flatMap(({ isOwn, expressions }) => (isOwn ? expressions : []))
  const section = (title: string, lines: readonly string[]): ReactNode =>
    lines.length > 0 && (
      <section className="audit-notes">
        <h3 className="eyebrow">{title}</h3>
        {[...new Set(lines)].map((line) => (
          <p key={line}>{line}</p>
        ))}
      </section>
    )
  const said = item.verdicts.map(
    ({ name, verdict, reason }) =>
      `${name || 'A file of errata'}: ${LABEL_VERDICT_TEXT[verdict].label}${reason && `. ${reason}`}`,
  )
  return (
    <>
      {section('Why it is here', isBlind ? [] : (entry.reasons ?? ['It was drawn at random.']))}
      {section('Other words for this box', synonyms.length > 0 ? [synonyms.join(' · ')] : [])}
      {section(item.isDisputed ? 'Verdicts, in conflict' : 'Verdicts', said)}
      <p className="muted small">Sample {entry.sourceId}</p>
    </>
  )
}
