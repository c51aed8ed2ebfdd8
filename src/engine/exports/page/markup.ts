import { hash } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { html, raw } from 'hono/html'
import { drawChart } from '../../../charts/draw/draw-chart.ts'
import type { Medium } from '../../../charts/draw/sheet.ts'
import type { Chart } from '../../../contract/charts.ts'
import { plural } from '../../../core/format.ts'
import { webPage } from '../../analysis/figures/media.ts'
import { isBest, type Table } from '../../analysis/tables/table.ts'
import { installedPath } from '../../installation.ts'
import type { PageContent, PageFinding, Section } from './content.ts'
import { FINDING_FILTER, type Gallery } from './gallery.ts'
import type { Markup } from './gallery-markup.ts'

// `html` escapes every value that is put into it. Only the drawn charts and the page's own style and script are `raw`.

const CHART_WIDTH = 520

const paragraphs = (notes: readonly string[] = []): Markup[] => notes.map((note) => html`<p class="note">${note}</p>`)

function chartMarkup(chart: Chart, medium: Medium): Markup {
  return html`<figure>${raw(drawChart(chart, medium).outerHTML)}</figure>`
}

function tableMarkup(table: Table): Markup {
  const [header = [], ...body] = table.rows
  const rowOf = ([label, ...cells]: string[], row: number): Markup =>
    html`<tr><th scope="row">${label}</th>${cells.map((cell, column) =>
      isBest(table, row + 1, column + 1) ? html`<td><b>${cell}</b></td>` : html`<td>${cell}</td>`,
    )}</tr>`
  const head = header.map((cell) => (cell ? html`<th scope="col">${cell}</th>` : html`<td></td>`))
  return html`<div class="table" tabindex="0"><table><caption>${table.title}</caption><thead><tr>${head}</tr></thead>
<tbody>${body.map(rowOf)}</tbody></table></div>${paragraphs(table.notes)}`
}

function findingMarkup({ sentence, details, chart, label }: PageFinding, medium: Medium, { samples }: Gallery): Markup {
  const shown = samples.filter(({ facets }) => facets[FINDING_FILTER]?.includes(label)).length
  const link = html`<a href="#gallery" data-finding="${label}">See ${plural(shown, 'sample')} in the gallery</a>`
  return html`<li><div><p>${sentence}</p><p class="note">${details.join(' · ')}</p>${shown > 0 && link}</div>
${chartMarkup(chart, { ...medium, extent: 'body' })}</li>`
}

function sectionMarkup(section: Section, medium: Medium, gallery: Gallery): Markup | false {
  const { heading, sentences = [], findings = [], charts = [], tables = [], notes = [], isFolded } = section
  if ([sentences, findings, charts, tables, notes].every(({ length }) => length === 0)) return false
  const body = [
    sentences.length > 0 && html`<ul class="story">${sentences.map((sentence) => html`<li>${sentence}</li>`)}</ul>`,
    charts.length > 0 && html`<div class="charts">${charts.map((chart) => chartMarkup(chart, medium))}</div>`,
    findings.length > 0 &&
      html`<ol class="findings">${findings.map((each) => findingMarkup(each, medium, gallery))}</ol>`,
    tables.map(tableMarkup),
    paragraphs(notes),
  ]
  return isFolded
    ? html`<details class="section"><summary><h2>${heading}</h2></summary>${body}</details>\n`
    : html`<section class="section"><h2>${heading}</h2>${body}</section>\n`
}

/** Its policy lets it load nothing, and run no script but its own. */
export function pageMarkup(content: Omit<PageContent, 'groups'>, galleryPart: Markup, gallery: Gallery): string {
  const [style = '', script = ''] = ['page.css', 'page.js'].map((name) =>
    // A browser hashes the script with its line ends made plain.
    readFileSync(installedPath('resources', 'page', name), 'utf8').replaceAll('\r\n', '\n'),
  )
  const policy = `default-src 'none'; img-src data:; style-src 'unsafe-inline'; script-src 'sha256-${hash('sha256', script, 'base64')}'`
  const medium = webPage(CHART_WIDTH)
  return `${html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width">
<meta http-equiv="Content-Security-Policy" content="${raw(policy)}">
<title>${content.title}</title>
<style>${raw(style)}</style>
</head>
<body>
<header><h1>${content.title}</h1><p class="note">${content.subtitle} · made with Groundscope</p></header>
<main>
${content.sections.map((section) => sectionMarkup(section, medium, gallery))}${galleryPart}
</main>
<script>${raw(script)}</script>
</body>
</html>
`}`
}
