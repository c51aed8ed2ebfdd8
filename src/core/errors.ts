type Corners = Record<'x1' | 'y1' | 'x2' | 'y2', number>

/** How some answers fare under one box convention. */
export interface Fit {
  box: string
  /** Of so many rows. */
  accuracy: number
  rows: number
  examples: {
    /** Below zero for an image that is in no dataset yet. That has a `file`, if it was found. */
    imageId: number
    file?: string | undefined
    expression: string
    size: { width: number; height: number } | null
    truth: Corners[]
    prediction: Corners[]
  }[]
}

/** A guess at where a file's fields are, and how its numbers are written. */
export type Proposal = { map?: Record<string, string | undefined> | undefined } & {
  [Option in 'box' | 'truthBox' | 'rule']?: string | undefined
}

/** What went wrong, for code to act on. A message states the cause alone, and each host adds its own advice by this. */
export type Problem =
  | { code: 'failed' }
  | { code: 'invalid-input' }
  | { code: 'stopped' }
  | { code: 'cap-reached'; limit: 'tokens' | 'cost' }
  | { code: 'server-fault'; server: string; timedOut?: boolean }
  | { code: 'address-changed' }
  | { code: 'method-retired' }
  | { code: 'key-variable-unset'; variable: string }
  | { code: 'key-in-keychain' }
  | { code: 'key-forgotten' }
  | { code: 'key-unreadable' }
  | { code: 'unknown-detector' }
  | { code: 'model-without-server'; role: string }
  | { code: 'server-without-model'; role: string }
  | { code: 'price-missing'; role: string }
  | { code: 'paper-servers-missing' }
  | { code: 'weights-missing'; model: string }
  | { code: 'device-unusable'; device: string }
  | { code: 'image-missing' }
  | { code: 'export-too-large' }
  | { code: 'workspace-claimed'; host: string }
  | { code: 'workspace-damaged' }
  | { code: 'run-exists' }
  | { code: 'samples-in-use'; freeName: string }
  | { code: 'convention-needed' }
  /** `saved` names a saved mapping that fits the file. */
  | { code: 'mapping-needed'; proposal: Proposal; saved?: string | undefined }
  | { code: 'dataset-needed' }
  /** `section` is the part of a run's config that holds the convention. An import has none. */
  | { code: 'misread'; section?: 'direct' | 'agent' | undefined; own: Fit; better: Fit }
  | { code: 'weights-changed' }
  /** The run is another system's, so a probe cannot call it. */
  | { code: 'not-callable' }
  | { code: 'paraphraser-needed' }

/** An error as it is stored, or sent to another process. */
export interface Failure {
  message: string
  problem: Problem
}

export class ProblemError extends Error implements Failure {
  readonly problem: Problem

  constructor(message: string, problem: Problem = { code: 'failed' }) {
    super(message)
    this.problem = problem
  }
}

/** The user's file, option or config is at fault. */
export class InputError extends ProblemError {
  override name = 'InputError'

  constructor(message: string, problem: Problem = { code: 'invalid-input' }) {
    super(message, problem)
  }
}

/** SQLite finds damage in whichever query first reads it. */
export function isDamage(error: unknown): boolean {
  return /^SQLITE_(CORRUPT|NOTADB)/.test(Object(error).code)
}

/** Of an error, a `Failure`, or the API's error, which has its problem in `data`. */
export function failureOf(error: unknown): Failure {
  const { message, problem, data } = Object(error) as Partial<Failure> & { data?: Partial<Failure> }
  if (isDamage(error))
    return { message: `The database is damaged (${message}).`, problem: { code: 'workspace-damaged' } }
  return { message: message ?? String(error), problem: problem ?? data?.problem ?? { code: 'failed' } }
}

export function messageOf(error: unknown): string {
  return failureOf(error).message
}

/** What a host tells its user to do. It must decide for every code, and null means that the message says enough. */
export type Advice = { [Code in Problem['code']]: ((problem: Extract<Problem, { code: Code }>) => string) | null }

export function withAdvice(advice: Advice, error: unknown): string {
  const { message, problem } = failureOf(error)
  return [message, advice[problem.code]?.(problem as never)].filter(Boolean).join(' ')
}
