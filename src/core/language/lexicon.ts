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

/** The basic colours, which a model is asked to tell apart. */
export const HUES: readonly string[] = 'red orange yellow green blue purple pink brown black white gray'.split(' ')

export const BIG = wordSet('big bigger biggest large larger largest huge tall taller tallest')
export const SMALL = wordSet('small smaller smallest little tiny')
export const SIZES: ReadonlySet<string> = new Set([
  ...BIG,
  ...SMALL,
  ...wordSet('short shorter shortest long longer longest'),
])

export const PARTLY_SEEN = wordSet('partial partially partly half part cut cutoff barely edge corner sliver')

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
  another thing closeup picture pic photo image screen frame camera visible partially partly barely almost mostly really partial whole full last`)

/** Verbs that say how things relate, and name nothing a detector could find. */
export const LINKING_VERBS = wordSet(`
  wearing wears dressed holding holds sitting sits standing stands looking looks facing showing shown laying lying
  carrying riding touching walking playing eating`)

export const PEOPLE = wordSet(`
  person people man men woman women guy guys dude lady ladies girl boy kid child baby toddler teen teenager adult male
  female gentleman fellow chick gal mom mother dad father sister brother grandma grandpa bride groom player batter
  catcher umpire pitcher goalie skier snowboarder surfer skater skateboarder rider biker driver chef soldier officer
  cop spectator figure blond blonde brunette redhead someone somebody he she him`)

/** These tell nothing of who is meant. */
export const ANYONE = wordSet('person people someone somebody figure')

/** Said alone, what a person wears or shows stands for the person: "blue shirt" is whoever has it on. */
export const WORN = wordSet(`
  shirt shirts tshirt tee top tank blouse sweater sweatshirt hoodie jacket coat vest suit dress skirt jersey uniform
  apron pants jeans shorts trousers sleeve sleeves hat cap beanie scarf glasses sunglasses hair beard ponytail bald
  outfit clothes wetsuit face`)

/** "Part of the bus" is about the bus. */
export const PORTIONS = wordSet(`
  part parts half piece slice portion section bit side corner edge end front back top bottom rear middle center head
  tail butt body pair bunch`)

/** Where the words about the target end, and those about other things begin. */
export const PHRASE_BREAKS = wordSet(`
  in on at with w wth without of to from for that who whose which where is are has and but`)
