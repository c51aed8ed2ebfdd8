import * as Plot from '@observablehq/plot'
import type { Target } from '../../contract/charts.ts'
import type { SampleFilter } from '../../contract/filter.ts'
import type { Colours } from '../../core/colours.ts'

/** Where a chart is shown. Its ink is the current text colour, so it follows the theme around it. */
export interface Medium {
  width: number
  fontSize: number
  fontFamily: string
  widthOf(text: string, isBold: boolean): number
  colourOf(colours: Colours): string
  /** `whole` has its title and notes, `body` is for a panel that has them, and `bare` has no text at all. */
  extent: 'whole' | 'body' | 'bare'
  /** Whether parts can be pointed at. */
  hasHints: boolean
  hrefOf?(filter: SampleFilter): string
  /** Where there is no window. */
  document?: Plot.PlotOptions['document']
}

export interface TextStyle {
  isBold?: boolean | undefined
  isMuted?: boolean
  anchor?: 'middle' | 'end'
  /** Reads upwards. */
  isTurned?: boolean
}

/** The scales, and the part of the sheet that they cover. */
export interface Frame extends Pick<Plot.PlotOptions, 'x' | 'y'> {
  left: number
  right: number
  top: number
  bottom: number
}

export type Drawn = ReturnType<typeof Plot.plot>

export const MUTED = 0.7
export const QUARTERS = [0, 0.25, 0.5, 0.75, 1]

/** A channel in the sheet's own units, past the scales. */
export function at<Item>(value: (item: Item) => number): { value: (item: Item) => number; scale: null } {
  return { value, scale: null }
}

/** XML cannot hold control characters or half a surrogate pair. */
const printable = (text: string): string =>
  text
    .toWellFormed()
    .replace(/[\s\p{Cc}\ufffe\uffff]+/gu, ' ')
    .trim()

/** One plot in the making, from the top down. Plot cannot measure text, so the sheet wraps it and makes room for it. */
export class Sheet {
  readonly medium: Medium
  readonly width: number
  /** The type's size and the height of its line. All lengths follow them. */
  readonly em: number
  readonly line: number
  /** Where the next part starts. */
  top = 0
  readonly #marks: Plot.Markish[] = []
  readonly #targets: Plot.Markish[] = []
  readonly #texts: { text: string; x: number; y: number; style: TextStyle }[] = []

  constructor(medium: Medium) {
    this.medium = medium
    this.width = medium.width
    this.em = medium.fontSize
    this.line = Math.round(1.3 * medium.fontSize)
  }

  add(...marks: Plot.Markish[]): void {
    this.#marks.push(...marks)
  }

  /** Invisible shapes over all else, which take the pointer and the keyboard. `name` is what a screen reader says. */
  addTargets<Item extends Target & { name: string }>(
    items: readonly Item[],
    mark: (items: readonly Item[], options: Plot.MarkOptions) => Plot.Markish,
  ): void {
    const { hasHints, hrefOf } = this.medium
    if (!hasHints) return
    const render: Plot.RenderFunction = (index, scales, values, dimensions, context, next) => {
      const group = next?.(index, scales, values, dimensions, context) ?? null
      for (const [place, row] of index.entries()) {
        const { name, hint = name, key, opens } = items[row] as Item
        const element = group?.children[place]
        element?.setAttribute('aria-label', printable(hint === name ? name : `${name}. ${hint}`))
        if (!(opens && hrefOf)) element?.setAttribute('role', 'img')
        if (key !== undefined) element?.setAttribute('data-key', key)
      }
      return group
    }
    this.#targets.push(
      mark(items, {
        className: 'chart-targets',
        fill: 'currentColor',
        fillOpacity: 0,
        title: ({ hint, name }: Item) => printable(hint ?? name),
        href: ({ opens }: Item) => opens && hrefOf?.(opens),
        render,
      }),
    )
  }

  widthOf(text: string, { isBold = false }: TextStyle = {}): number {
    return this.medium.widthOf(printable(text), isBold)
  }

  widest(texts: readonly string[], style?: TextStyle): number {
    return texts.reduce((most, text) => Math.max(most, this.widthOf(text, style)), 0)
  }

  /** `top` is the top of its line. */
  text(text: string, x: number, top: number, style: TextStyle = {}): void {
    if (text) this.#texts.push({ text: printable(text), x, y: top + this.line / 2, style })
  }

  /** Breaks at a space or a hyphen where it can. What does not fit in `most` lines ends in an ellipsis. */
  wrap(text: string, width: number, style: TextStyle = {}, most = Number.POSITIVE_INFINITY): string[] {
    const lines: string[] = []
    let rest = [...printable(text)]
    const fits = (count: number, ending = ''): boolean =>
      this.widthOf(rest.slice(0, count).join('') + ending, style) <= width + 0.01
    while (!fits(rest.length) && rest.length > 1) {
      const ending = lines.length === most - 1 ? '…' : ''
      let count = 1
      while (fits(count + 1, ending)) count++
      if (ending) return [...lines, rest.slice(0, count).join('') + ending]
      const gap = rest.findLastIndex((sign, at) => (sign === ' ' ? at <= count : at < count && '-_/'.includes(sign)))
      const end = gap > 0 ? gap + 1 : count
      lines.push(rest.slice(0, end).join(''))
      rest = rest.slice(end)
    }
    return [...lines, rest.join('')]
  }

  lines(lines: readonly string[], x: number, top: number, style?: TextStyle): void {
    for (const [index, line] of lines.entries()) this.text(line, x, top + index * this.line, style)
  }

  /** Across the whole width, under what is there. */
  paragraph(text: string, style?: TextStyle): void {
    const lines = this.wrap(text, this.width, style)
    this.lines(lines, 0, this.top, style)
    this.top += lines.length * this.line
  }

  /** Without a frame, marks are placed in the sheet's own units. */
  finish(title: string, frame?: Frame): Drawn {
    const { width, fontSize, fontFamily, document } = this.medium
    const height = Math.ceil(this.top)
    const { left, right, top, bottom, x, y } = frame ?? { left: 0, right: width, top: 0, bottom: height }
    const svg = Plot.plot({
      document,
      width,
      height,
      marginLeft: left,
      marginRight: width - right,
      marginTop: top,
      marginBottom: height - bottom,
      x: { type: 'identity', ...x, axis: null },
      y: { type: 'identity', ...y, axis: null },
      color: { type: 'identity' },
      opacity: { type: 'identity' },
      className: 'chart',
      ariaLabel: printable(title),
      marks: [...this.#marks, ...this.#textMarks(), ...this.#targets],
    })
    // The content policy forbids a style element, and nothing here needs its rules.
    svg.querySelector('style')?.remove()
    svg.setAttribute('font-size', `${fontSize}`)
    svg.setAttribute('font-family', fontFamily)
    // With nothing in it to point at or to reach by key, it is one picture.
    svg.setAttribute('role', this.#targets.length > 0 ? 'group' : 'img')
    // Plot names each group by its kind of mark. The targets say all that the marks show.
    for (const group of svg.children) {
      group.removeAttribute('aria-label')
      if (!group.classList.contains('chart-targets')) group.setAttribute('aria-hidden', 'true')
    }
    return svg
  }

  #textMarks(): Plot.Markish[] {
    return [...Map.groupBy(this.#texts, ({ style }) => JSON.stringify(style)).values()].map((texts) => {
      const { isBold, isMuted, anchor = 'start', isTurned } = texts[0]?.style ?? {}
      return Plot.text(texts, {
        text: 'text',
        x: { value: 'x', scale: null },
        y: { value: 'y', scale: null },
        textAnchor: anchor,
        fontWeight: isBold ? 'bold' : undefined,
        fillOpacity: isMuted ? MUTED : undefined,
        rotate: isTurned ? -90 : 0,
      })
    })
  }
}
