import { formatCount, formatPercent, plural } from '../core/format.ts'
import { points, pText, range, signedPoints } from '../core/scoring/figures.ts'
import { stepsInWords } from '../core/series/steps.ts'
import type { Histories, ImportedSeries, SeriesFinding, SeriesReplies, SeriesReport, SeriesStep } from './series.ts'

const LEVEL = 0.05
/** Changes in the replies below these are not worth a sentence: shares of all replies, and a ratio of lengths. */
const MARKED = { unreadable: 0.05, opening: 0.1, length: 1.25 }

const listed = (parts: string[]): string => new Intl.ListFormat('en-GB').format(parts)
const atStep = ({ step }: { step: number }): string => `at step ${formatCount(step)}`
const differs = ({ againstLast }: SeriesStep): boolean => (againstLast?.adjustedPValue ?? 1) < LEVEL

export const quotedOpening = (opening: string): string => `“${opening.charAt(0).toUpperCase()}${opening.slice(1)}”`

/** The first step, the first with readable replies, and the last. */
function landmarks<Step extends { step: number }>(steps: readonly Step[], { readable }: SeriesReport): Step[] {
  return steps.filter(({ step }, at) => at === 0 || at === steps.length - 1 || step === readable?.since)
}

/** Such as "4 replies at step 0 and 9 at step 100". */
function alongSteps<Step extends { step: number }>(
  steps: Step[],
  of: (step: Step, isFirst: boolean) => string,
): string {
  return listed(steps.map((step, at) => `${of(step, at === 0)} ${atStep(step)}`))
}

const replies = (count: number, isFirst: boolean): string =>
  isFirst ? plural(count, 'reply', 'replies') : formatCount(count)

function bestSentence({ steps, best }: SeriesReport): string {
  const top = steps.find(({ step }) => step === best) as SeriesStep
  if (steps.some(({ againstLast }) => againstLast?.adjustedPValue === null))
    return `The best is ${stepsInWords([best])}. One image gives no interval, so that may be chance.`
  if (!top.againstLast) {
    const alike = steps.slice(0, -1).filter((step) => !differs(step))
    return alike.length > 0
      ? `The last step is the best, but its lead over ${stepsInWords(alike.map(({ step }) => step))} could be chance.`
      : 'The last step is the best, and its lead over every other is beyond chance.'
  }
  const { difference, interval, adjustedPValue } = top.againstLast
  const figures = `95%: ${range(interval, signedPoints)}; adjusted ${pText(adjustedPValue ?? 1)}`
  return `The best is ${stepsInWords([best])}, at ${formatPercent(top.accuracy)}. Its lead of ${points(difference)} points over the last ${differs(top) ? 'is beyond chance' : 'could be chance'} (${figures}).`
}

function historySentence(since: number, { always, never, learned, forgotten, unstable }: Histories): string {
  return `From step ${formatCount(since)} on, ${plural(always, 'sample')} ${always === 1 ? 'is' : 'are'} always right and ${formatCount(never)} never; ${formatCount(learned)} ${learned === 1 ? 'was' : 'were'} learned, ${formatCount(forgotten)} forgotten, and ${formatCount(unstable)} ${unstable === 1 ? 'is' : 'are'} unstable.`
}

function unreadableSentences(report: SeriesReport): string[] {
  const { steps, samples, readable } = report
  const worst = steps.reduce((most, step) => (step.unreadable > most.unreadable ? step : most))
  if (worst.unreadable < MARKED.unreadable * samples) return []
  const shown = steps.filter((step) => step === worst || landmarks(steps, report).includes(step))
  const lesson = readable ? ' Such a reply counts as wrong, so the first steps measure the form of the reply too.' : ''
  return [`No box was read from ${alongSteps(shown, (step, isFirst) => replies(step.unreadable, isFirst))}.${lesson}`]
}

function replySentences(report: SeriesReport, { openings, steps }: SeriesReplies): string[] {
  const shown = landmarks(steps, report)
  const spreadOf = (values: number[]): number => Math.max(...values) - Math.min(...values)
  const [opening] = openings
    .map((text, at) => ({ text, at, change: spreadOf(shown.map((step) => step.openings[at] ?? 0)) }))
    .filter(({ change }) => change >= MARKED.opening * report.samples)
    .sort((a, b) => b.change - a.change)
  const lengths = shown.map(({ medianWords }) => medianWords ?? Number.NaN)
  return [
    opening &&
      `${quotedOpening(opening.text)} opens ${alongSteps(shown, (step, isFirst) => replies(step.openings[opening.at] ?? 0, isFirst))}.`,
    Math.max(...lengths) >= MARKED.length * Math.min(...lengths) &&
      `The median reply has ${alongSteps(shown, ({ medianWords }, isFirst) => (isFirst ? plural(medianWords ?? 0, 'word') : formatCount(medianWords)))}.`,
  ].filter((sentence) => typeof sentence === 'string')
}

/** What training changed, in a few sentences. The window, the terminal and a page all say these. */
export function storyOf(report: SeriesReport, read?: SeriesReplies): string[] {
  const { steps, samples, readable, histories } = report
  const [first] = steps as [SeriesStep]
  if (samples === 0) return ['There is no sample that every step has scored.']
  const accuracy = `Accuracy is ${alongSteps(landmarks(steps, report), (step) => formatPercent(step.accuracy))}, on ${plural(samples, 'sample')}.`
  if (steps.length === 1) return [accuracy, 'It takes a second step to show a change.']
  return [
    accuracy,
    bestSentence(report),
    ...unreadableSentences(report),
    historySentence(readable?.since ?? first.step, readable?.histories ?? histories),
    ...(read ? replySentences(report, read) : []),
  ]
}

/** The figures that stand under a finding's sentence. */
export function detailsOfChange({ interval, adjustedPValue }: SeriesFinding): string[] {
  return [...(interval ? [`95%: ${range(interval)}`] : []), `adjusted ${pText(adjustedPValue)}`]
}

export function importedInWords({ name, dataset, added, checkpoints }: ImportedSeries): string {
  if (added.length === 0) return `The folder has no new checkpoint. ${name} has ${formatCount(checkpoints)}.`
  if (added.length === checkpoints)
    return `Imported the series ${name} on ${dataset}: ${plural(checkpoints, 'checkpoint')}.`
  return `Added ${stepsInWords(added.map(({ step }) => step))} to ${name}, which now has ${formatCount(checkpoints)} checkpoints.`
}
