import type { Config } from '../config/config.ts'
import { type PromptName, placeholdersOf } from '../config/prompts.ts'
import { KEY_PLACEHOLDER, secretsIn } from '../config/secrets.ts'
import { CHAT_ROLES } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { planOf } from './plan.ts'

/** Without these the model would not be told what it is asked about. */
const NEEDED: Partial<Record<PromptName, string[]>> = {
  concepts: ['query'],
  conceptsWithoutCaption: ['query'],
  merge: ['descriptions'],
  select: ['query', 'primary'],
  selectMarks: ['query'],
  chooseMark: ['query'],
  judge: ['query', 'candidate'],
  oracleDescribe: ['query'],
  direct: ['query'],
  checkQuestion: ['query'],
}

/** What a config must meet before it runs or is stored. A stored run that falls short still opens. */
export function requireRunnable(config: Config): void {
  for (const name of planOf(config).prompts) {
    const given = placeholdersOf(config.prompts[name])
    // Concepts from the caption alone are a fair ablation: the selector still gets the query.
    if (name === 'concepts' && given.includes('caption')) continue
    const missing = NEEDED[name]?.find((placeholder) => !given.includes(placeholder))
    if (missing) throw new InputError(`prompts.${name} has no {${missing}}, so the model would never be told it.`)
  }
  for (const role of CHAT_ROLES) {
    const [secret] = secretsIn(config[role].parameters)
    if (secret)
      throw new InputError(
        `${role}.parameters holds a key in "${secret}", and a run stores no key. Write "${KEY_PLACEHOLDER}" there, and give the key with apiKeyEnv or under Settings.`,
      )
  }
}
