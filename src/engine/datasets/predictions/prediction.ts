import type { Details, FieldAnswer } from '../../../core/answers/answer.ts'
import type { BoxConvention } from '../../../core/answers/conventions.ts'
import type { BoxChoice } from '../../../core/answers/read-answer.ts'
import type { Box, Size } from '../../../core/geometry/box.ts'
import type { Segmentation } from '../../../core/sample.ts'

/** What a row tells of its sample, beside any id. */
export interface Clues {
  image?: string | undefined
  expression?: string | undefined
  truth?: Box[] | null | undefined
  /** Set while the truth's corners are not yet pixels. */
  convention?: BoxConvention | undefined
  size?: Size | undefined
  /** Words of the reply that may repeat the expression. */
  echo?: string | undefined
  split?: string | undefined
  category?: string | undefined
  /** Where the image was unpacked, for a row that holds it. */
  file?: string | undefined
}

export interface Target {
  id?: string | undefined
  clues?: Clues | undefined
}

/** One row of another system's answers. */
export interface ReadPrediction extends Details, FieldAnswer, Target {
  where: string
  /** A harness took the boxes from the reply, which a declared convention reads again. They may be fractions. */
  harness?: { isRelative?: boolean; convention?: BoxConvention } | undefined
  /** Which of a reply's boxes its harness counts. */
  takes?: BoxChoice | undefined
  outline?: Segmentation | undefined
  /** The copy of the image that the model saw. */
  input?: Size | undefined
  prompt?: string | undefined
  reply?: string | null | undefined
  promptTokens?: number | undefined
  completionTokens?: number | undefined
}
