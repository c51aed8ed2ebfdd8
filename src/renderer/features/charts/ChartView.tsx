import { type MouseEvent, type ReactNode, useEffectEvent, useLayoutEffect, useRef } from 'react'
import { useLocation } from 'wouter'
import { drawChart } from '../../../charts/draw/draw-chart.ts'
import type { Medium } from '../../../charts/draw/sheet.ts'
import type { Chart } from '../../../contract/charts.ts'
import type { SampleFilter } from '../../../contract/filter.ts'
import { cssColour } from '../../../core/colours.ts'
import { routes } from '../../routes.ts'
import './charts.css'

interface Props {
  chart: Chart
  /** Without labels or axes, where the page around it has them. */
  isBare?: boolean
  /** Where a part leads, if not to its samples in the grid. */
  hrefOf?(filter: SampleFilter): string
  /** For a part that has a key. */
  onPick?(key: string): void
}

const ruler = new OffscreenCanvas(0, 0).getContext('2d') as OffscreenCanvasRenderingContext2D

function screenOf(element: HTMLElement): Omit<Medium, 'extent'> {
  const { fontSize, fontFamily } = getComputedStyle(element)
  return {
    width: element.clientWidth,
    fontSize: Number.parseFloat(fontSize),
    fontFamily,
    widthOf(text, isBold) {
      ruler.font = `${isBold ? 'bold' : ''} ${fontSize} ${fontFamily}`
      return ruler.measureText(text).width
    },
    colourOf: cssColour,
    hasHints: true,
  }
}

/** Any chart, as wide as its place. Its bars, points and cells are links. */
export function ChartView({ chart, isBare, hrefOf = routes.browse, onPick }: Props): ReactNode {
  const [, navigate] = useLocation()
  const holder = useRef<HTMLDivElement>(null)
  const draw = useEffectEvent((element: HTMLElement) => {
    if (element.clientWidth === 0) return
    const links = (): SVGElement[] => [...element.querySelectorAll<SVGElement>('a')]
    const focused = links().indexOf(document.activeElement as SVGElement)
    element.replaceChildren(drawChart(chart, { ...screenOf(element), hrefOf, extent: isBare ? 'bare' : 'body' }))
    // A live run draws its charts again and again, under the keyboard too.
    links()[focused]?.focus({ preventScroll: true })
  })
  const content = JSON.stringify(chart)
  // biome-ignore lint/correctness/useExhaustiveDependencies: an equal chart is not drawn again
  useLayoutEffect(() => {
    const element = holder.current as HTMLElement
    const redraw = (): void => draw(element)
    let [width, frame] = [element.clientWidth, 0]
    // In the next frame, since a new width can change the height that is being observed.
    const observer = new ResizeObserver(() => {
      if (element.clientWidth === width) return
      width = element.clientWidth
      cancelAnimationFrame(frame)
      frame = requestAnimationFrame(redraw)
    })
    redraw()
    observer.observe(element)
    document.fonts.addEventListener('loadingdone', redraw)
    return () => {
      observer.disconnect()
      cancelAnimationFrame(frame)
      document.fonts.removeEventListener('loadingdone', redraw)
    }
  }, [content])

  const follow = (event: MouseEvent): void => {
    const part = (event.target as Element).closest('a, [data-key]')
    const [href, key] = [part?.getAttribute('href'), part?.getAttribute('data-key')]
    if (key) onPick?.(key)
    if (!href || event.ctrlKey || event.metaKey || event.altKey || event.shiftKey) return
    event.preventDefault()
    navigate(href)
  }
  // biome-ignore lint/a11y/noStaticElementInteractions lint/a11y/useKeyWithClickEvents: the links in it take the keyboard
  return <div ref={holder} className="chart-view" onClick={follow} />
}
