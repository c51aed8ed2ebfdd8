import { routes } from '../../../routes.ts'

/** The Ground page on a dropped image: a kept result, or else the form. */
export function groundAddress(image: string | number, name: string, kept?: number): string {
  return `${routes.ground()}?${new URLSearchParams({ image: String(image), name, ...(kept && { kept: String(kept) }) })}`
}
