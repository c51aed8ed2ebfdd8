import { NAME_LIMIT } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'

interface Named {
  name: string
}

function tidy(name: string): string {
  return name.normalize().replace(/\s+/g, ' ').trim()
}

/** In any letter case and spacing. */
export function namesake<Item extends Named>(name: string, items: readonly Item[]): Item | undefined {
  const wanted = tidy(name).toLowerCase()
  return items.find((item) => item.name.toLowerCase() === wanted)
}

/** A tidy name that none of the others has. */
export function freeName(given: string, noun: string, others: readonly Named[]): string {
  const name = tidy(given)
  if (!name) throw new InputError(`A ${noun} needs a name.`)
  if (name.length > NAME_LIMIT) throw new InputError(`A ${noun}'s name may have at most ${NAME_LIMIT} characters.`)
  const taken = namesake(name, others)
  if (taken) throw new InputError(`There is already a ${noun} named "${taken.name}".`)
  return name
}

/** The name, or the first of "name (2)", "name (3)"… that none of the others has. */
export function numberedName(given: string, others: readonly Named[]): string {
  let name = tidy(given).slice(0, NAME_LIMIT)
  for (let copy = 2; namesake(name, others); copy++) name = `${tidy(given).slice(0, NAME_LIMIT - 6)} (${copy})`
  return name
}
