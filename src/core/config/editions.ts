/** Our own methods change, and a stored config must still give the results that it gave. */
export const EDITIONS = [1, 2, 3] as const
export type Edition = (typeof EDITIONS)[number]
export const LATEST_EDITION = 3

export interface EvidenceSettings {
  edition: Edition
  checked: number
  /** A candidate that trails the best by more than this is not checked. */
  margin: number
  /** Size stops counting once a small box leads all large ones by this many logits. */
  smallLead?: number
  /** What reads as not found gets no box. */
  abstain?: boolean
  weights: Partial<Record<string, number>>
}

export const EVIDENCE_DEFAULTS: Record<Edition, EvidenceSettings> = {
  1: {
    edition: 1,
    checked: 3,
    margin: 1.25,
    weights: {
      query: 1,
      noun: 0.6,
      person: 1.2,
      position: 7,
      order: 1,
      relation: 1,
      size: 0.5,
      sizeWord: 1.5,
      edge: 2,
      yes: 0.5,
      likelihood: 0.25,
    },
  },
  2: {
    edition: 2,
    checked: 4,
    margin: 3,
    smallLead: 1.5,
    abstain: false,
    weights: {
      query: 1,
      noun: 0.75,
      person: 1.3,
      kind: 1.25,
      position: 8.3,
      extreme: 2.5,
      order: 1.6,
      relation: 2.1,
      size: 1.25,
      sizeWord: 2.8,
      edge: 2,
      crop: 0.35,
      colour: 0.3,
    },
  },
  3: {
    edition: 3,
    checked: 6,
    margin: 5,
    smallLead: 1.5,
    abstain: false,
    weights: {
      query: 0.85,
      noun: 0.5,
      person: 1.1,
      kind: 1.15,
      object: 0.55,
      position: 8.65,
      extreme: 2.5,
      order: 1.55,
      relation: 1.8,
      size: 1.2,
      sizeWord: 2.85,
      edge: 2.9,
      crop: 0.34,
      scene: 0.31,
      colour: 1.15,
    },
  },
}

/** The catalogue's id of the model that checks the finalists, from edition 2 on. */
export function matcherIn({ edition }: EvidenceSettings): string {
  return edition === 2 ? 'siglip-base-patch16-224' : 'siglip2-base-patch16-224'
}

interface Named {
  evidence?: { edition?: unknown; weights?: Record<string, unknown> }
  marks?: { edition?: unknown }
  prompts?: Record<string, unknown>
}

/** The editions that a config or a patch means. One that names what only edition 1 has, as all released runs do, means that. */
export function editionsIn(value: unknown): Partial<Record<'evidence' | 'marks', { edition: unknown }>> {
  const { evidence, marks, prompts } = (value ?? {}) as Named
  const meant = (named: unknown, ...ofFirst: unknown[]): unknown =>
    named ?? (ofFirst.some((part) => part !== undefined) ? 1 : undefined)
  const { yes, likelihood } = evidence?.weights ?? {}
  const editions = {
    evidence: meant(evidence?.edition, yes, likelihood, prompts?.checkQuestion, prompts?.checkDescribe),
    marks: meant(marks?.edition, prompts?.selectMarks),
  }
  return Object.fromEntries(Object.entries(editions).flatMap(([key, edition]) => (edition ? [[key, { edition }]] : [])))
}

/** What a user changed goes along to another edition, where that has it too. */
export function changesIn({ edition, weights, ...limits }: EvidenceSettings, next: Edition): object {
  const defaults = EVIDENCE_DEFAULTS[edition]
  const changed = (values: object, from: object, among: object): object =>
    Object.fromEntries(
      Object.entries(values).filter(([key, value]) => key in among && value !== Reflect.get(from, key)),
    )
  return {
    ...changed(limits, defaults, EVIDENCE_DEFAULTS[next]),
    weights: changed(weights, defaults.weights, EVIDENCE_DEFAULTS[next].weights),
  }
}
