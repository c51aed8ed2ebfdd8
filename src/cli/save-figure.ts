import { extname } from 'node:path'
import { FIGURE_FORMATS, type Figure } from '../contract/figures.ts'
import { InputError } from '../core/errors.ts'
import { drawFigure } from '../engine/analysis/figures/draw-figure.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { replaceFile } from '../engine/exports/replace-file.ts'
import { warn } from './action.ts'

/** In the format that the file's ending names. Returns the warnings that it printed. */
export async function saveFigure(context: EngineContext, figure: Figure, out: string): Promise<string[]> {
  const format = FIGURE_FORMATS.find((ending) => extname(out).toLowerCase() === `.${ending}`)
  if (!format) throw new InputError(`A figure's file ends in .svg, .pdf or .html, and ${out} does not.`)
  const { bytes, warnings } = await drawFigure(context, figure, format)
  await replaceFile(context.db, out, [bytes])
  warnings.forEach(warn)
  return warnings
}
