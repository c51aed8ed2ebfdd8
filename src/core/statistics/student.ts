/** Stirling's series, after shifting the argument up to where the series is exact to double precision. */
function logGamma(x: number): number {
  if (x < 15) return logGamma(x + 1) - Math.log(x)
  const series = 1 / 12 - (1 / 360 - (1 / 1260 - 1 / (1680 * x * x)) / (x * x)) / (x * x)
  return (x - 0.5) * Math.log(x) - x + Math.log(2 * Math.PI) / 2 + series / x
}

/** The regularised incomplete beta function, by its continued fraction. `rest` is 1 - x, given apart to keep its digits. */
function incompleteBeta(x: number, rest: number, a: number, b: number): number {
  if (x <= 0) return 0
  if (x > (a + 1) / (a + b + 2)) return 1 - incompleteBeta(rest, x, b, a)
  let [fraction, above, below] = [1, 1, 0]
  for (let step = 1; step < 10_000; step++) {
    const m = Math.floor(step / 2)
    const term = (x * (step % 2 ? -(a + m) * (a + b + m) : m * (b - m))) / ((a + step - 1) * (a + step))
    below = 1 / (1 + term * below)
    above = 1 + term / above
    fraction *= above * below
    if (Math.abs(above * below - 1) < 1e-15) break
  }
  const logBeta = logGamma(a) + logGamma(b) - logGamma(a + b)
  return Math.exp(a * Math.log(x) + b * Math.log(rest) - logBeta) / (a * fraction)
}

/** The chance that Student's t lies further from zero than this. */
export function twoSidedP(t: number, degrees: number): number {
  const whole = degrees + t * t
  return incompleteBeta(degrees / whole, (t * t) / whole, degrees / 2, 0.5)
}

/** The half-width of a 95% interval, in standard errors. */
export function criticalT(degrees: number): number {
  let [low, high] = [1.9, 13]
  while (high - low > 1e-12) {
    const middle = (low + high) / 2
    if (twoSidedP(middle, degrees) > 0.05) low = middle
    else high = middle
  }
  return low
}
