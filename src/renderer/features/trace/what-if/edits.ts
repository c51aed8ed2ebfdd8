import type { PinnedSettings, PromptName } from '../../../../core/config/settings.ts'
import { CHAT_ROLES } from '../../../../core/config/settings.ts'
import { planOfDraft } from '../../../../core/methods/plan.ts'
import type { Given } from '../../../../core/pipeline/ports.ts'
import type { Trace } from '../../../../core/pipeline/trace.ts'

/** The what-if form. */
export interface Draft {
  query: string
  /** Said of a changed query. */
  meansSameObject?: boolean
  caption: string
  /** Separated by commas. */
  concepts: string
  /** By candidate number. */
  descriptions: Record<string, string>
  settings: PinnedSettings
}

export function draftOf(query: string, trace: Trace | null, settings: PinnedSettings): Draft {
  const described = (trace?.candidates ?? []).filter(({ description }) => description !== undefined)
  return {
    query,
    caption: trace?.caption ?? '',
    concepts: trace?.concepts?.join(', ') ?? '',
    descriptions: Object.fromEntries(described.map(({ number, description = '' }) => [number, description])),
    settings,
  }
}

const differ = (a: unknown, b: unknown): boolean => JSON.stringify(a) !== JSON.stringify(b)

function conceptList(text: string): string[] {
  return [...new Set(text.split(/[,\n]/).map((concept) => concept.trim()))].filter(Boolean)
}

/** A description belongs to a candidate's number, which means the same box only while detection stays the same. */
export function keepsCandidates(original: Draft, draft: Draft): boolean {
  return (
    !differ(conceptList(original.concepts), conceptList(draft.concepts)) &&
    !differ(original.settings.detector, draft.settings.detector)
  )
}

/** The stage outputs that the user replaced. Everything else is asked again, and the run's replies answer what they can. */
export function givenBy(original: Draft, draft: Draft): Given {
  const { stages } = planOfDraft(draft.settings)
  const concepts = conceptList(draft.concepts)
  const edited = Object.entries(draft.descriptions).filter(([number, text]) => text !== original.descriptions[number])
  const given: Given = {}
  if (stages.includes('caption') && draft.caption !== original.caption) given.caption = draft.caption
  if (stages.includes('concepts') && concepts.length > 0 && differ(concepts, conceptList(original.concepts)))
    given.concepts = concepts
  if (stages.includes('describe') && edited.length > 0 && keepsCandidates(original, draft)) {
    // Or a new query could bring new concepts, and the edited text would land on another box.
    given.concepts = concepts
    given.descriptions = Object.fromEntries(edited)
  }
  return given
}

/** Names each change, in the order of the stages. */
export function changesOf(original: Draft, draft: Draft): string[] {
  const given = givenBy(original, draft)
  const [before, after] = [original.settings, draft.settings]
  return [
    ...(draft.query.trim() === original.query.trim() ? [] : ['expression']),
    ...(given.caption === undefined ? [] : ['caption']),
    ...(given.concepts && !given.descriptions ? ['concepts'] : []),
    ...Object.keys(given.descriptions ?? {}).map((number) => `description ${number}`),
    ...(Object.keys(after.prompts) as PromptName[])
      .filter((name) => after.prompts[name] !== before.prompts[name])
      .map((name) => `${name} prompt`),
    ...(['method', 'detector', 'agent', 'direct', ...CHAT_ROLES] as const).filter((part) =>
      differ(before[part], after[part]),
    ),
  ]
}
