import { useState } from 'react'
import type { ImageId } from '../../../../contract/traces.ts'
import type { Settings } from '../../../../core/config/settings.ts'
import type { Box, Size } from '../../../../core/geometry/box.ts'
import { type Ask, partsOfImage, withoutEachWord, writtenWords } from '../../../../core/influence/asks.ts'
import { type Effect, effectOf, type Reply, replyIn } from '../../../../core/influence/effect.ts'
import { api } from '../../../api.ts'
import { useKept, usePreference } from '../../../ui/index.ts'
import type { Inspection } from '../inspection.ts'
import { type Stoppable, type Task, useStoppable } from '../use-grounding.ts'

/** About how many parts the image is cut into. */
export const GRAINS = { coarse: 12, medium: 24, fine: 48 }
export type Grain = keyof typeof GRAINS

/** What every question about this result has in common. */
export interface Subject {
  image: ImageId
  settings: Settings
  truth: Box[] | null
  from: Task['from']
}

/** A word that is left out, or a part that is covered, with what came of it. */
export interface Variant extends Ask {
  name: string
  reply: Reply | undefined
  effect: Effect | undefined
}

export interface Study {
  /** The answer to the unchanged input. It is asked anew, since the model may have changed since the result. */
  baseline: Reply | undefined
  variants: Variant[]
  /** What has no answer yet. Once all have, all: asking again starts afresh. */
  open: Ask[]
  done: number
  total: number
  asking: Stoppable<void, void>
}

export interface Influence {
  subject: Subject
  size: Size
  words: Study
  parts: Study
  grain: Grain
  setGrain(grain: Grain): void
  /** The variant whose answer is on the image. */
  pointed: Variant | undefined
  point(variant: Variant | undefined): void
}

const NO_SIZE = { width: 1, height: 1 }
const keyOf = ({ query, cover }: Ask): string => JSON.stringify([query, cover])

/** The answers are kept through a reload, since they may have been paid for. */
function useStudy(subject: Subject | null, size: Size, query: string, named: (Ask & { name: string })[]): Study {
  const asks = [{ query }, ...named.map(({ query, cover }) => ({ query, cover }))]
  const { image, settings, from } = subject ?? {}
  const [kept, keep] = useKept<Reply[]>(`influence ${JSON.stringify([image, from, asks, settings])}`)
  const replies = kept ?? []
  const [baseline] = replies
  const earlier = replies.length < asks.length ? replies : []
  const open = asks.slice(earlier.length)

  const asking = useStoppable<void, void>(async (_, options) => {
    // The last answers stay until a new one has come.
    const got = [...earlier]
    for (const ask of open) {
      const reply = replyIn(await api.traces.ground({ ...(subject as Subject), ...ask }, options))
      // With nothing to compare them to, the other answers would be paid for in vain.
      if (got.length === 0 && reply.error !== null) throw new Error(reply.error)
      got.push(reply)
      keep(got)
    }
  })
  const variants = named.map((ask, at): Variant => {
    const reply = replies[at + 1]
    return { ...ask, reply, effect: baseline && reply && effectOf(baseline.prediction, reply, size) }
  })
  return { baseline, variants, open, done: (asking.isPending ? earlier : replies).length, total: asks.length, asking }
}

/** Null for a result that no model here can be asked about. */
export function useInfluence(inspection: Inspection, settings: Settings | null, from: Task['from']): Influence | null {
  const { image, truth, result } = inspection
  const query = result?.trace?.query ?? ''
  const size = result?.trace?.image ?? image.size
  const subject = settings && query && !image.isMissing ? { image: image.id, settings, truth, from } : null
  const [grain, setGrain] = usePreference('influence-grain', Object.keys(GRAINS) as [Grain, ...Grain[]])
  const [pointedKey, setPointedKey] = useState<string>()

  const written = writtenWords(query)
  const dropped = withoutEachWord(query).map((ask, at) => ({ ...ask, name: written[at] as string }))
  const covers = partsOfImage(size ?? NO_SIZE, GRAINS[grain])
  const columns = covers.filter(({ y1 }) => y1 === 0).length
  const covered = covers.map((cover, at) => {
    return { query, cover, name: `Row ${Math.floor(at / columns) + 1}, column ${(at % columns) + 1}` }
  })
  const words = useStudy(subject, size ?? NO_SIZE, query, dropped)
  const parts = useStudy(subject, size ?? NO_SIZE, query, covered)
  if (!subject || !size) return null
  return {
    subject,
    size,
    words,
    parts,
    grain,
    setGrain,
    pointed: [...words.variants, ...parts.variants].find((variant) => variant.reply && keyOf(variant) === pointedKey),
    point: (variant) => setPointedKey(variant && keyOf(variant)),
  }
}
