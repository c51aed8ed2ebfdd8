import { type Command, InvalidArgumentError, Option } from 'commander'
import { TABLE_FORMATS, type TableFormat } from '../contract/analysis.ts'
import { LABEL_SETS } from '../core/scoring/labels.ts'
import { type ScoringRule, STANDARD_RULE } from '../core/scoring/score.ts'

export interface RuleOptions {
  iou: number
  atLeast?: boolean
}

export interface ScoringOptions extends RuleOptions {
  format: TableFormat
}

function threshold(text: string): number {
  if (Number(text) > 0 && Number(text) < 1) return Number(text)
  throw new InvalidArgumentError('Expected a number between 0 and 1, such as 0.75.')
}

export function formatOption(): Option {
  return new Option('--format <format>', 'how to print the tables').choices(TABLE_FORMATS).default('text')
}

/** `action` gives the command a context under these labels. */
export function labelsOption(
  description = 'score against the labels as imported, or with their errata (default: source)',
): Option {
  return new Option('--labels <labels>', description).choices(LABEL_SETS)
}

export function withRuleOptions(command: Command, labels = labelsOption()): Command {
  return command
    .addOption(labels)
    .option('--iou <threshold>', 'a sample is correct above this IoU', threshold, STANDARD_RULE.threshold)
    .option('--at-least', 'also correct at exactly the threshold, as in lmms-eval and InternVL')
}

export function withScoringOptions(command: Command, labels?: Option): Command {
  return withRuleOptions(command, labels).addOption(formatOption())
}

export function ruleOf({ iou, atLeast = false }: RuleOptions): ScoringRule {
  return { threshold: iou, inclusive: atLeast }
}
