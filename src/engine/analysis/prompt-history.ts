import { diffWordsWithSpace } from 'diff'
import type { DiffPart, PromptHistory, PromptUse, PromptVersion } from '../../contract/prompts.ts'
import { projectTrial } from '../../core/comparison/trial.ts'
import type { PromptName } from '../../core/config/settings.ts'
import { PROMPTS } from '../../core/methods/schema.ts'
import { STANDARD_RULE } from '../../core/scoring/score.ts'
import { share } from '../../core/statistics/statistics.ts'
import type { Database } from '../store/database.ts'
import { findRun, listRuns, type Run } from '../store/runs.ts'
import { trialFactsOf } from '../store/trials.ts'
import { chosenCaveats, runCaveats } from './coverage.ts'
import { trialOutcomeOf } from './trial-outcome.ts'

/** Texts that differ in more words than this show as one replacement, since a diff's time is quadratic in them. */
const MOST_EDITS = 2000

function diffOf(before: string, after: string): DiffPart[] {
  const parts = diffWordsWithSpace(before, after, { maxEditLength: MOST_EDITS })
  return (
    parts?.map(({ value, added, removed }) => ({
      text: value,
      change: added ? 'added' : removed ? 'removed' : null,
    })) ?? [
      { text: before, change: 'removed' },
      { text: after, change: 'added' },
    ]
  )
}

function projectionOf(db: Database, run: Run): PromptUse['projected'] {
  const baseId = trialFactsOf(db, run.id)?.baseId
  if (!baseId) return null
  const trial = trialOutcomeOf(db, run, findRun(db, baseId), STANDARD_RULE)
  const projected = trial && projectTrial(trial)
  return projected ? { ...projected, baseId, base: trial.base } : null
}

function resultOf(db: Database, run: Run): PromptUse {
  const { id, name, scored, correct } = run
  const labels = [...runCaveats(db, run), ...chosenCaveats(run.chosenBy ? [run.chosenBy] : [])].map(
    ({ label }) => label,
  )
  return { id, name, scored, correct, accuracy: share(correct, scored), labels, projected: projectionOf(db, run) }
}

/** Every prompt that a run has changed, with the runs that used each version. The runs' configs are the record. */
export function promptHistories(db: Database): PromptHistory[] {
  const runs = listRuns(db)
    .filter(({ probe }) => !probe)
    .reverse()
  const uses = runs.flatMap((run) =>
    run.record ? [{ run, texts: run.record.config.prompts, names: run.record.plan.prompts }] : [],
  )
  const results = new Map<Run, PromptUse>()
  return (Object.keys(PROMPTS) as PromptName[]).flatMap((name) => {
    const using = uses.filter(({ names }) => names.includes(name))
    const original = PROMPTS[name].text
    if (using.every(({ texts }) => texts[name] === original)) return []
    const first: PromptVersion = {
      number: 0,
      text: original,
      from: null,
      diff: [{ text: original, change: null }],
      runs: [],
    }
    const versions = new Map([[first.text, first]])
    for (const { run, texts } of using) {
      const text = texts[name] ?? original
      const parent = uses.find((use) => use.run.id === run.parentId)
      const from = versions.get(parent?.texts[name] ?? original) ?? first
      const version = versions.get(text) ?? {
        number: versions.size,
        text,
        from: from.number,
        diff: diffOf(from.text, text),
        runs: [],
      }
      const result = results.get(run) ?? resultOf(db, run)
      results.set(run, result)
      versions.set(text, version)
      version.runs.push(result)
    }
    return [{ name, versions: [...versions.values()] }]
  })
}
