export function wordSet(list: string): ReadonlySet<string> {
  return new Set(list.trim().split(/\s+/))
}

export const DIRECTIONS = {
  left: wordSet('left leftmost lefthand'),
  right: wordSet('right rightmost righthand'),
  top: wordSet('top upper topmost uppermost highest higher'),
  bottom: wordSet('bottom lower lowest bottommost'),
  middle: wordSet('middle center centre central mid'),
  front: wordSet('front foreground closest nearest closer nearer frontmost'),
  back: wordSet('back background farthest furthest farther further rear distant'),
} as const
export type Direction = keyof typeof DIRECTIONS

export const PLACES = wordSet('side corner edge far most end row half part area clock oclock')

export const COLOURS = wordSet(`
  red orange yellow green blue purple pink brown black white gray grey tan beige gold golden silver maroon teal navy
  dark darker darkest light lighter lightest bright color colour colored coloured blond blonde`)

export const SIZES = wordSet(`
  big bigger biggest large larger largest small smaller smallest little tiny huge tall taller tallest short shorter
  shortest long longer longest`)

export const ORDINALS: ReadonlyMap<string, number> = new Map(
  ['first 1st', 'second 2nd', 'third 3rd', 'fourth 4th', 'fifth 5th'].flatMap((spellings, place) =>
    spellings.split(' ').map((word) => [word, place] as const),
  ),
)

export const RELATIONS = wordSet(`
  next beside behind under underneath beneath below above over near between by against inside atop holding touching
  riding carrying facing`)

export const FUNCTION_WORDS = wordSet(`
  a an the this that these those of in on at to from for with without w and or but not no is are was were be being been
  has have had it its he she his her him they their them who whose which what where we us you your i me my there here
  as if into onto up down out off just only very can cant see seen one ones two three s t o all some other others
  another thing closeup picture pic photo image screen frame camera visible partially partly barely last`)

/** Verbs that say how things relate, and name nothing a detector could find. */
export const LINKING_VERBS = wordSet(`
  wearing wears dressed holding holds sitting sits standing stands looking looks facing showing shown laying lying
  carrying riding touching walking playing eating`)
