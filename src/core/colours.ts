// Okabe and Ito's and Paul Tol's colours, which stay apart under the common colour blindnesses.

/** For a light ground, which paper is too, and for a dark one. */
export type Colours = readonly [light: string, dark: string]

export function cssColour(colours: Colours): string {
  return `light-dark(${colours.join(', ')})`
}

export const BLUE: Colours = ['#0072b2', '#56b4e9']
export const GREEN: Colours = ['#009e73', '#2fc49a']
export const RED: Colours = ['#d55e00', '#f07f3c']
export const GREY: Colours = ['#b4bbc6', '#59616e']

/** None is green, which on an image is the ground truth's. */
const RUN_COLOURS: readonly Colours[] = [
  BLUE,
  ['#e69f00', '#e69f00'],
  ['#cc79a7', '#cc79a7'],
  ['#332288', '#a99cf5'],
  RED,
  ['#56b4e9', '#bbe3f7'],
  ['#882255', '#ee6677'],
  ['#999933', '#ddcc77'],
  ['#555555', '#bbbbbb'],
]

/** A run's colour on every screen and in every figure. Ids are never used twice, so it never changes. */
export function coloursOfRun(runId: number): Colours {
  return RUN_COLOURS[(runId - 1) % RUN_COLOURS.length] ?? BLUE
}

/** The first id above `last` that gives a run the colour of `like`. */
export function idColouredLike(like: number, last: number): number {
  const { length } = RUN_COLOURS
  return like + length * (Math.floor((last - like) / length) + 1)
}

/** Over an image, in either theme and on paper: the lighter of the two, since a box's line has dark edges. */
export function overlayColourOfRun(runId: number): string {
  return coloursOfRun(runId)[1]
}
