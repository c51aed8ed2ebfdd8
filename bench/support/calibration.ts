import { drawChart } from '../../src/charts/draw/draw-chart.ts'
import { BLUE, RED } from '../../src/core/colours.ts'
import { paper } from '../../src/engine/analysis/figures/media.ts'
import { writeFigure } from '../../src/engine/analysis/figures/write-figure.ts'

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
export async function calibrationSvg(curves) {
  const chart = {
    kind: 'lines',
    title: 'Share of right answers against confidence',
    x: { label: 'Confidence', scale: 'share' },
    axis: 'Right answers',
    guide: [0, 1].map((end) => [end, end]),
    lines: Object.entries(curves).map(([label, bands], place) => ({
      label,
      colour: [BLUE, RED][place],
      points: bands.map(({ claimed, right }) => ({ x: claimed, y: right })),
    })),
  }
  return (await writeFigure(drawChart(chart, paper()), 'svg')).bytes
}
