/** Okabe and Ito's and Paul Tol's, for a light ground and a dark one. */
const RUN_COLOURS = [
  ['#0072b2', '#56b4e9'],
  ['#e69f00', '#e69f00'],
  ['#009e73', '#2fc49a'],
  ['#cc79a7', '#cc79a7'],
  ['#332288', '#a99cf5'],
  ['#d55e00', '#f07f3c'],
  ['#56b4e9', '#bbe3f7'],
  ['#882255', '#ee6677'],
  ['#999933', '#ddcc77'],
  ['#555555', '#bbbbbb'],
] as const

/** A run's colour on every screen and in every figure. Ids are never used twice, so it never changes. */
export function coloursOfRun(runId: number): readonly [light: string, dark: string] {
  return RUN_COLOURS[(runId - 1) % RUN_COLOURS.length] ?? RUN_COLOURS[0]
}
