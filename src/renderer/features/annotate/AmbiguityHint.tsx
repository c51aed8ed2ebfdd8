import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { FolderImage } from '../../../contract/annotate.ts'
import { type Box, bestIou } from '../../../core/geometry/box.ts'
import type { Rival } from '../../../core/pipeline/trace.ts'
import { configFrom } from '../../../core/runs/layers.ts'
import { ambiguityInWords, hintsInWords } from '../../../core/scoring/verdict.ts'
import { api, orpc } from '../../api.ts'
import { Notice } from '../../ui/index.ts'
import type { Mark } from '../../viewer/BoxMark.tsx'
import { afterTyping } from '../runs/new-run/StartDialog.tsx'

/** The embedded models, whichever proposes the boxes, so that typing is never paid for. */
const { settings } = configFrom({ isForOwnImage: true })

/** The image shows the hints of all. */
const MOST_NAMED = 3

export interface Ambiguity {
  /** Of the objects that the words fit, the one under the label's box. */
  meant: Rival | undefined
  rivals: Rival[]
  marks: Mark[]
}

/** The objects that the words being typed fit equally. Null unless there are several, and some are not in `boxes`. */
export function useAmbiguity(image: FolderImage, text: string, boxes: readonly Box[] = []): Ambiguity | null {
  const query = text.trim()
  // Typing starts no download.
  const isReady = useQuery(orpc.models.toDownload.queryOptions({ input: { settings } })).data === 0
  const fitting = useQuery({
    queryKey: ['ambiguity', image.id, image.size, query],
    async queryFn({ signal }): Promise<Rival[]> {
      await afterTyping(signal)
      const trace = await api.traces.ground({ image: image.id, query, settings }, { signal })
      const { rivals, hints = [] } = trace.confidence ?? {}
      const isSameSize = trace.image?.width === image.size?.width && trace.image?.height === image.size?.height
      return rivals && isSameSize ? [...trace.prediction.map((box) => ({ box, hints })), ...rivals] : []
    },
    enabled: isReady && query !== '' && !image.isMissing,
    staleTime: 'static',
    // Or the hint would flicker with each key.
    placeholderData: (last, asked) => (asked?.queryKey[1] === image.id ? last : undefined),
  }).data
  // A label of several boxes means several objects.
  if (!query || !fitting?.length || boxes.length > 1) return null
  const [meant] = fitting.filter(({ box }) => bestIou(boxes, box) > 0.5)
  const rivals = fitting.filter((one) => one !== meant)
  return { meant, rivals, marks: rivals.map(({ box, hints }) => ({ box, kind: 'rival', label: hints.join(', ') })) }
}

export function AmbiguityHint({ ambiguity }: { ambiguity: Ambiguity | null }): ReactNode {
  return (
    <div className="ambiguity-hint" role="status" aria-label="Ambiguity">
      {ambiguity && (
        <Notice tone="warning" title="Ambiguous">
          {sentenceOf(ambiguity)}.
        </Notice>
      )}
    </div>
  )
}

function sentenceOf({ meant, rivals }: Ambiguity): string {
  if (meant) return ambiguityInWords({ rivals, hints: meant.hints })
  const hints = rivals.flatMap(({ hints }) => hints.slice(0, 1)).slice(0, MOST_NAMED)
  const advice =
    hints.length > 0 ? `add words such as ${hintsInWords(hints)}` : 'say what it looks like, or what it is next to'
  return `The words fit ${rivals.length} objects. To single out one, ${advice}`
}
