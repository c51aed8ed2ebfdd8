const EDGES = [0, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9, 1.01]
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length

/** Results in bands of confidence: what each claimed, and how often it was right. */
export function bandsOf(results) {
  return EDGES.slice(1).flatMap((upper, at) => {
    const band = results.filter(({ score }) => score >= EDGES[at] && score < upper)
    const [claimed, right] = [mean(band.map(({ score }) => score)), mean(band.map(({ correct }) => Number(correct)))]
    return band.length > 0 ? [{ count: band.length, claimed, right }] : []
  })
}

export function calibrationError(bands) {
  const sum = (of) => bands.reduce((all, band) => all + of(band), 0)
  return sum(({ count, claimed, right }) => count * Math.abs(claimed - right)) / sum(({ count }) => count)
}

/** A reliability diagram, with a line for each named list of bands. */
export function calibrationSvg(curves) {
  const [x, y] = [(share) => Math.round(56 + 320 * share), (share) => Math.round(336 - 320 * share)]
  const grid = [0, 0.2, 0.4, 0.6, 0.8, 1].map(
    (tick) => `<path d="M${x(tick)} ${y(0)}V${y(1)}M${x(0)} ${y(tick)}H${x(1)}" stroke="#e0e3e8"/>
<text x="${x(tick)}" y="354" text-anchor="middle">${tick * 100}%</text>
<text x="50" y="${y(tick) + 4}" text-anchor="end">${tick * 100}%</text>`,
  )
  const lines = Object.entries(curves).map(([name, bands], at) => {
    const colour = ['#0072b2', '#d55e00'][at]
    const points = bands.map(({ claimed, right }) => [x(claimed), y(right)])
    return `<g fill="${colour}"><polyline points="${points.join(' ')}" fill="none" stroke="${colour}" stroke-width="2"/>
${points.map(([left, top]) => `<circle cx="${left}" cy="${top}" r="4"/>`).join('')}
<text x="66" y="${36 + 18 * at}">${name}</text></g>`
  })
  return `<svg xmlns="http://www.w3.org/2000/svg" width="400" height="384" font-family="sans-serif" font-size="12">
<title>Share of right answers against confidence</title>
<rect width="400" height="384" fill="#fff"/>
${grid.join('\n')}
<path d="M${x(0)} ${y(0)}L${x(1)} ${y(1)}" stroke="#565f6d" stroke-dasharray="4"/>
${lines.join('\n')}
<text x="216" y="376" text-anchor="middle">Confidence</text>
<text transform="translate(14 176) rotate(-90)" text-anchor="middle">Right answers</text>
</svg>
`
}
