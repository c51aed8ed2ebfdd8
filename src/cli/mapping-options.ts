import { type Command, Option } from 'commander'
import type { Proposal } from '../core/errors.ts'
import { BENCHMARK_RULES } from '../core/geometry/benchmark-rule.ts'
import { FIELDS, type FileKind, type LayoutChoice, type Mapping, withMapped } from '../core/mapping/mapping.ts'
import type { Database } from '../engine/store/database.ts'
import { findMapping } from '../engine/store/mappings.ts'

export interface MappingOptions extends LayoutChoice {
  mapping?: string
  saveMapping?: string
}

export function withMappingOptions(command: Command, kind: FileKind): Command {
  return command
    .option(
      '--map <field=path>',
      `where a field is, such as expression=sample.phrase; repeatable. Fields: ${FIELDS[kind].join(', ')}`,
      (typed, earlier: Mapping = {}) => withMapped(earlier, typed, kind),
    )
    .addOption(
      new Option(
        '--rule <rule>',
        "point: an answer is right when it, or its box's centre, is inside the ground-truth box (default: the benchmark's own, else iou)",
      ).choices(BENCHMARK_RULES),
    )
    .option('--null-is-absent', 'a null ground-truth box means that there is no such object, not that it is unlabelled')
    .option('--save-mapping <name>', 'keep these options, to be offered for the next file of this shape')
    .option('--mapping <name>', 'start from a saved mapping')
}

/** What was typed lies over the saved mapping. */
export function layoutChoiceOf(db: Database, kind: FileKind, options: MappingOptions): Omit<MappingOptions, 'mapping'> {
  const saved = options.mapping === undefined ? {} : findMapping(db, kind, options.mapping)
  const { box, boxes, maxPixels, truthBox, rule, nullIsAbsent, saveMapping } = { ...saved, ...options }
  return { map: { ...saved.map, ...options.map }, box, boxes, maxPixels, truthBox, rule, nullIsAbsent, saveMapping }
}

/** A path comes from the user's file, and this is made to be pasted into a shell. */
const quoted = (word: string): string =>
  /^[\w.,=@:+/-]+$/.test(word) ? word : `'${word.replaceAll("'", String.raw`'\''`)}'`

/** The options that say the same. */
export function optionsOf(choice: Proposal & Pick<LayoutChoice, 'boxes' | 'maxPixels' | 'nullIsAbsent'>): string[] {
  const { map = {}, box, truthBox, boxes, maxPixels, rule, nullIsAbsent } = choice
  return [
    ...Object.entries(map).map(([field, path]) => `--map ${quoted(`${field}=${path}`)}`),
    ...Object.entries({ box, 'truth-box': truthBox, boxes, 'max-pixels': maxPixels, rule }).flatMap(([name, value]) =>
      value ? `--${name} ${value}` : [],
    ),
    ...(nullIsAbsent ? ['--null-is-absent'] : []),
  ]
}

export function mappingAdvice({ proposal, saved }: { proposal: Proposal; saved?: string | undefined }): string {
  const options = optionsOf(proposal)
  return [
    saved !== undefined && `A saved mapping fits it: --mapping ${quoted(saved)}.`,
    options.length > 0
      ? `Say where its fields are. This is a guess, to be checked:\n  ${options.join(' ')}`
      : 'Say where its fields are, with --map FIELD=PATH.',
  ]
    .filter(Boolean)
    .join(' ')
}
