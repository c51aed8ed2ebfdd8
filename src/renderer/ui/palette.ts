import { useLayoutEffect } from 'react'
import { coloursOfRun, cssColour, overlayColourOfRun } from '../../core/colours.ts'

export function runColour(runId: number): string {
  return cssColour(coloursOfRun(runId))
}

/** For a page about one run: its predictions take its colour, in dialogs too. A blind reviewer's page names no run. */
export function usePredictionColour(runId: number | undefined): void {
  useLayoutEffect(() => {
    const { style } = document.documentElement
    if (runId) style.setProperty('--prediction', overlayColourOfRun(runId))
    return () => void style.removeProperty('--prediction')
  }, [runId])
}
