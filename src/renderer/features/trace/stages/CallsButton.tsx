import { Braces } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Image } from '../../../../contract/traces.ts'
import { sumTallies, tallyOf, tokensOf } from '../../../../core/cost/usage.ts'
import type { Call } from '../../../../core/pipeline/trace.ts'
import { Badge, Button, Dialog, formatCount, formatDuration, plural } from '../../../ui/index.ts'
import { useMe } from '../../review/use-reviewer.ts'
import { imageUrl } from '../image-url.ts'

interface Props {
  title: string
  calls: readonly Call[]
  image: Image
}

/** What some calls cost; a press shows them word for word. */
export function CallsButton({ title, calls, image }: Props): ReactNode {
  const [isOpen, setOpen] = useState(false)
  if (calls.length === 0) return null
  const tokens = tokensOf(sumTallies(calls.map(tallyOf)))
  const time = formatDuration(calls.reduce((sum, call) => sum + call.durationMs, 0))
  const cost = [plural(calls.length, 'call'), tokens > 0 && plural(tokens, 'token'), time].filter(Boolean).join(' · ')
  return (
    <>
      <Button
        variant="quiet"
        size="small"
        icon={Braces}
        className="calls-button"
        aria-label={`${title}: ${cost}`}
        onPress={() => setOpen(true)}
      >
        {cost}
      </Button>
      {isOpen && (
        <Dialog title={title} size="large" onClose={() => setOpen(false)}>
          {calls.map((call, index) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: a trace's calls never change
            <RawCall key={index} call={call} image={image} />
          ))}
        </Dialog>
      )}
    </>
  )
}

function RawCall({ call, image }: { call: Call; image: Image }): ReactNode {
  const { stage, role, candidate, model, promptTokens, completionTokens, view } = call
  const { isBlind } = useMe()
  const shown = view && imageUrl(image, 320, view)
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll the dialog
    <article className="raw-call" tabIndex={0}>
      <div className="row wrap">
        <h3>
          {stage}
          {candidate !== undefined && `, candidate ${candidate}`}
        </h3>
        <span className="muted grow">
          {isBlind ? role : `${role}: ${model}`}
          {call.device && ` on ${call.device}`}
        </span>
        {call.cached && <Badge title="Answered from the call cache; the time is that of the first call">Cached</Badge>}
        <span className="muted number">
          {(promptTokens ?? completionTokens) !== null &&
            `${formatCount(promptTokens)} tokens in, ${formatCount(completionTokens)} out · `}
          {formatDuration(call.durationMs)}
        </span>
      </div>
      <dl>
        <dt>Prompt</dt>
        <dd>
          <pre>{call.prompt}</pre>
          {shown && <img src={shown} alt="What the model was shown" loading="lazy" />}
        </dd>
        {call.thinking && <Entry name="Thinking" text={call.thinking} />}
        <Entry name="Reply" text={call.reply || '(empty)'} />
        {call.notes.length > 0 && <Entry name="Notes" text={call.notes.join('\n')} />}
      </dl>
    </article>
  )
}

function Entry({ name, text }: { name: string; text: string }): ReactNode {
  return (
    <>
      <dt>{name}</dt>
      <dd>
        <pre>{text}</pre>
      </dd>
    </>
  )
}
