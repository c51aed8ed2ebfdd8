import { type Command, Option } from 'commander'
import { FAMILIES, parseBoxConvention } from '../core/answers/conventions.ts'
import { BOX_CHOICES } from '../core/answers/read-answer.ts'
import { type MappingOptions, withMappingOptions } from './mapping-options.ts'
import { wholeNumber } from './options.ts'

export type AnswerOptions = MappingOptions & { keepBox?: boolean | undefined }

/** How another system's rows are read. */
export function withAnswerOptions(command: Command): Command {
  return withMappingOptions(command, 'predictions')
    .option(
      '--box <convention>',
      `how to read the numbers: SCALE:ORDER, such as 0-1000:xyxy, or one of ${Object.keys(FAMILIES).join(', ')}`,
      parseBoxConvention,
    )
    .option(
      '--truth-box <convention>',
      "how to read the log's ground-truth boxes (default: pixels)",
      parseBoxConvention,
    )
    .option('--keep-box', 'keep the convention even where another fits the labels far better')
    .option('--max-pixels <n>', "with --box qwen2.5-vl: its processor's max_pixels", wholeNumber(1))
    .addOption(
      new Option(
        '--boxes <which>',
        "which of a reply's several boxes count (default: the first of a list, the last in prose)",
      ).choices(BOX_CHOICES),
    )
}
