import { useSearch } from 'wouter/use-browser-location'
import { type ListRequest, listNameSchema } from '../../../contract/compare.ts'
import { filterFromText } from '../../../contract/filter.ts'
import { PATTERN } from '../../../core/comparison/who-is-right.ts'
import { routes } from '../../routes.ts'

/** The pair and the list of samples in view. They live in the address, so Back returns to them. */
export type Focus = Required<Omit<ListRequest, 'runIds'>>

/** `list` is undefined where the address names none. */
export function useFocus(runIds: readonly number[]): Omit<Focus, 'list'> & { list: Focus['list'] | undefined } {
  const params = new URLSearchParams(useSearch())
  const pair = runIds.filter((id) => params.get('pair')?.split(',').includes(String(id)))
  const [a = 0, b = 0] = pair.length === 2 ? pair : runIds
  const filter = { ...filterFromText(params.toString()), ...(params.has('withoutErrors') && { withoutErrors: true }) }
  const list = listNameSchema.safeParse(params.get('list')).data
  return { a, b, filter, list: list && PATTERN.test(list) && list.length !== runIds.length ? undefined : list }
}

const withFocus = (path: string, { a, b, list }: Focus): string => `${path}&pair=${a},${b}&list=${list}`

export function comparisonAt(runIds: readonly number[], focus: Focus): string {
  return withFocus(routes.compare(runIds, focus.filter), focus)
}

export function sampleAt(sampleId: number, runIds: readonly number[], focus: Focus): string {
  return withFocus(routes.compareSample(sampleId, runIds, focus.filter), focus)
}
