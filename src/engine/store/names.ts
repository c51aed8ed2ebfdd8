import { NAME_LIMIT } from '../../contract/review.ts'
import { InputError } from '../../core/errors.ts'

/** A tidy name that no other tag, or no other view, has in any letter case. */
export function freeName(given: string, noun: string, others: readonly { name: string }[]): string {
  const name = given.normalize().replace(/\s+/g, ' ').trim()
  if (!name) throw new InputError(`A ${noun} needs a name.`)
  if (name.length > NAME_LIMIT) throw new InputError(`A ${noun}'s name may have at most ${NAME_LIMIT} characters.`)
  const taken = others.find((other) => other.name.toLowerCase() === name.toLowerCase())
  if (taken) throw new InputError(`There is already a ${noun} named "${taken.name}".`)
  return name
}
