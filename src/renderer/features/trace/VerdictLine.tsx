import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { isClick } from '../../../core/geometry/box.ts'
import type { Confidence } from '../../../core/pipeline/trace.ts'
import { ambiguityInWords, confidenceInWords, formatIou, READING_NAMES } from '../../../core/scoring/verdict.ts'
import { Badge, formatPercent, Verdict } from '../../ui/index.ts'
import type { Inspection } from './inspection.ts'
import { Mentions } from './Mentions.tsx'

export function OracleBadge(): ReactNode {
  return (
    <Badge tone="warning" icon={Eye} title="This used the ground-truth box, so it is a diagnosis and not a result">
      Oracle
    </Badge>
  )
}

const TONES = { sure: 'neutral', unsure: 'warning', ambiguous: 'warning', 'not-found': 'bad' } as const

export function ConfidenceBadge({ confidence }: { confidence: Confidence | undefined }): ReactNode {
  if (!confidence) return null
  const { value, reading: level } = confidence
  return (
    <Badge tone={TONES[level]} title={confidenceInWords(confidence)}>
      {level === 'sure' && value !== null ? 'Confidence' : READING_NAMES[level]}
      {level !== 'not-found' && value !== null && ` ${formatPercent(value, 0)}`}
    </Badge>
  )
}

export function AmbiguityLine({ confidence }: { confidence: Confidence | undefined }): ReactNode {
  return confidence?.rivals && <p className="remarks small">{ambiguityInWords(confidence)}.</p>
}

/** The outcome, and the sentence on where the target was lost. */
export function VerdictLine({
  inspection,
  title,
  children,
}: {
  inspection: Inspection
  title?: string
  children?: ReactNode
}): ReactNode {
  const { result, verdict } = inspection
  if (!result || !verdict) return null
  const { score, sentence } = verdict
  return (
    <div className="verdict-line">
      <span className="row">
        {title && <h2>{title}</h2>}
        {result.trace?.oracle && <OracleBadge />}
        {(score || result.outcome === 'pending' || result.outcome === 'error') && (
          <Verdict result={{ outcome: result.outcome, correct: score?.correct ?? null, blame: score?.blame ?? null }} />
        )}
        {score && result.prediction.length > 0 && !isClick(result.prediction[0]) && (
          <span className="muted number small">IoU {formatIou(score.iou)}</span>
        )}
        {result.maskIou != null && <span className="muted number small">Mask IoU {formatIou(result.maskIou)}</span>}
        <ConfidenceBadge confidence={result.trace?.confidence} />
      </span>
      <p className="verdict-sentence">
        <Mentions inspection={inspection} text={sentence} />
      </p>
      {children}
    </div>
  )
}
