/** The chance that a search shows any finding where there is nothing to find. */
export const LEVEL = 0.05

/** How the level is shared out, by Bonferroni's inequality: among groups of one, two and three conditions, and habits. */
export const SHARES = { byDepth: [0, 0.55, 0.3, 0.05], habits: 0.1 } as const

/** A group, and the rest too, must hold this many. */
export const LEAST_SAMPLES = 10
export const LEAST_IMAGES = 5
