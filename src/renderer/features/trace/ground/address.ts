import { routes } from '../../../routes.ts'

/** The Ground page on a dropped picture: a kept result, or else the form. */
export function groundAddress(picture: string | number, name: string, kept?: number): string {
  return `${routes.ground()}?${new URLSearchParams({ picture: String(picture), name, ...(kept && { kept: String(kept) }) })}`
}
