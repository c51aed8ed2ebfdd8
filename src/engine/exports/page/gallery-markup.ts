import { html } from 'hono/html'
import { overlayColourOfRun } from '../../../core/colours.ts'
import { countsOf } from '../../../core/facets/slices.ts'
import { formatDecimal } from '../../../core/format.ts'
import { type Box, clip, type Size } from '../../../core/geometry/box.ts'
import { maskPath } from '../../../core/geometry/contour.ts'
import { extentOf } from '../../../core/geometry/viewport.ts'
import type { Segmentation } from '../../../core/sample.ts'
import { BLAME_TEXT, MISS_TEXT } from '../../../core/scoring/failure-text.ts'
import type { Answerer, PageContent } from './content.ts'
import { FINDING_FILTER, type Gallery, type GallerySample } from './gallery.ts'
import type { PageImage } from './page-images.ts'

export type Markup = ReturnType<typeof html>

type Content = Pick<PageContent, 'answerers' | 'isSeries'>
type Answer = GallerySample['answers'][number]

/** A reply with more would hide the image, and swell the page. */
const MOST_BOXES = 20
/** Cells to a side of a mask, which is about what a gallery's picture shows. */
const MASK_DETAIL = 128

function verdictOf(answer: Answer): string {
  if (!answer) return 'Not answered'
  const { correct, miss, blame, outcome } = answer
  if (correct === null) return outcome === 'error' ? BLAME_TEXT.error.label : 'Unscored'
  if (correct) return 'Correct'
  return miss && blame !== 'error' ? MISS_TEXT[miss].label : BLAME_TEXT[blame ?? 'error'].label
}

const markOf = (answer: Answer): string => (answer?.correct == null ? '–' : answer.correct ? '✓' : '✗')
const toneOf = (answer: Answer): string => (answer?.correct == null ? '' : answer.correct ? 'good' : 'bad')
const inkOf = ({ runId }: Answerer): string => `--ink:${overlayColourOfRun(runId)}`

/** A series shows one step at a time, at first the last. */
function stepAttributes({ answerers, isSeries }: Content, at: number): Markup | false {
  return !!isSeries && html` data-step="${at}"${at < answerers.length - 1 && html` data-off`}`
}

function boxMarkup(box: Box, size: Size, letter = '', place = 0): Markup {
  const { x1, y1, x2, y2 } = clip(box, size)
  const unit = Math.max(size.width, size.height) / 20
  const [x, y, width, height] = [x1, y1, Math.max(0, x2 - x1), Math.max(0, y2 - y1)].map((at) => formatDecimal(at, 1))
  const shape = box.isPoint
    ? html`<circle cx="${x}" cy="${y}" r="${formatDecimal(unit / 3, 1)}"/>`
    : html`<rect x="${x}" y="${y}" width="${width}" height="${height}"/>`
  // Each run's letter has its own place, since their boxes often coincide.
  const label = html`<text x="${x}" y="${y}" dx="${0.2 + 0.8 * place}em" dy="1em" font-size="${formatDecimal(unit, 1)}">${letter}</text>`
  return html`${shape}${letter && label}`
}

/** Apart from the boxes, whose shadow would darken all that a mask covers. */
function maskMarkup(masks: readonly Segmentation[], size: Size, attributes: Markup): Markup | false {
  const paths = masks.slice(0, MOST_BOXES).map((mask) => maskPath(mask, size, MASK_DETAIL))
  return paths.length > 0 && html`<path d="${paths.join('')}" ${attributes}/>`
}

function sampleMarkup({ answerers, isSeries }: Content, sample: GallerySample, image: PageImage | undefined): Markup {
  const { expression, sourceId, truth, answers, facets, group, imageId } = sample
  const size =
    sample.size ?? image?.size ?? extentOf([...truth, ...answers.flatMap((answer) => answer?.prediction ?? [])])
  const stepOf = (at: number): Markup | false => stepAttributes({ answerers, isSeries }, at)
  const boxes = answerers.map((answerer, at) => {
    const own = answers[at]?.prediction.slice(0, MOST_BOXES).map((box) => boxMarkup(box, size, answerer.letter, at))
    const attributes = html`class="answer" style="${inkOf(answerer)}"${stepOf(at)}`
    return html`${maskMarkup(answers[at]?.masks?.drawn ?? [], size, attributes)}<g ${attributes}>${own}</g>`
  })
  const lines = answerers.map(({ label, letter }, at) => {
    const answer = answers[at] ?? null
    const ofMask = answer?.masks?.iou != null && `Mask ${formatDecimal(answer.masks.iou)}`
    const iou = ofMask || (answer?.iou != null && `IoU ${formatDecimal(answer.iou)}`)
    const tags = answer?.tags.map((tag) => html` <span class="tag">${tag}</span>`)
    const line = html`${answerers.length > 1 && html`${letter ?? label} `}<b class="${toneOf(answer)}">${markOf(answer)} ${verdictOf(answer)}</b> <span class="note">${iou}</span>${tags}`
    return answer?.reply
      ? html`<details${stepOf(at)}><summary>${line}</summary><pre>${answer.reply}</pre></details>`
      : html`<p${stepOf(at)}>${line}</p>`
  })
  const course = answers.map((answer) => html`<span class="${toneOf(answer)}">${markOf(answer)}</span>`)
  return html`<li data-facets="${JSON.stringify(facets)}">
<svg viewBox="0 0 ${size.width} ${size.height}" role="img" aria-label="The ground truth and the answer"><rect class="ground" width="100%" height="100%"/>${image && html`<use href="#image-${imageId}"/>`}${maskMarkup(sample.segmentation ? [sample.segmentation] : [], size, html`class="truth"`)}<g class="truth">${truth.slice(0, MOST_BOXES).map((box) => boxMarkup(box, size))}</g>${boxes}</svg>
<h3 title="${sourceId}">${expression}</h3>${isSeries && html`<p class="course">${course} <span class="note">${group}</span></p>`}${lines}</li>\n`
}

function filterMarkup(heading: string, samples: readonly GallerySample[]): Markup | false {
  const counts = countsOf(samples.flatMap(({ facets }) => [...new Set(facets[heading])]))
  if (counts.size < 2 && heading !== FINDING_FILTER && [...counts.values()].every((count) => count === samples.length))
    return false
  const options = [...counts].map(([value, count]) => html`<option value="${value}">${value} (${count})</option>`)
  return (
    counts.size > 0 &&
    html`<label>${heading}<select name="${heading}"><option value="">Any</option>${options}</select></label>`
  )
}

export function galleryMarkup(content: Content, { samples, note }: Gallery, images: Map<number, PageImage>): Markup {
  if (samples.length === 0) return html``
  const { answerers, isSeries } = content
  const last = answerers.length - 1
  const slider = html`<label><output>${answerers[last]?.label}</output><input type="range" aria-label="Step" max="${last}" value="${last}" data-labels="${JSON.stringify(answerers.map(({ label }) => label))}"></label>`
  const legend = answerers.map(
    (answerer, at) =>
      html`<span class="key answer" style="${inkOf(answerer)}"${stepAttributes(content, at)}>${answerer.letter && `${answerer.letter}: `}${answerer.label}</span>`,
  )
  // Once each, however many samples an image has.
  const shared = [...images].map(
    ([id, { dataUrl }]) =>
      html`<image id="image-${id}" width="100%" height="100%" preserveAspectRatio="none" href="${dataUrl}"/>\n`,
  )
  return html`<section class="section" id="gallery"><h2>Gallery</h2><p class="note">${note}</p>
<form>${Object.keys(samples[0]?.facets ?? {}).map((heading) => filterMarkup(heading, samples))}
<label>Words<input type="search" placeholder="In an expression or a reply"></label>${isSeries && slider}</form>
<p class="note"><span role="status"></span><span class="key truth">Ground truth</span>${legend}</p>
<ul class="samples">\n${samples.map((sample) => sampleMarkup(content, sample, images.get(sample.imageId)))}</ul>
<svg width="0" height="0" aria-hidden="true"><defs>${shared}</defs></svg></section>`
}
