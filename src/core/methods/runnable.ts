import type { Config } from '../config/config.ts'
import { placeholdersOf } from '../config/prompts.ts'
import { KEY_PLACEHOLDER, secretsIn } from '../config/secrets.ts'
import { CHAT_ROLES } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import { planOf } from './plan.ts'
import { PROMPTS } from './schema.ts'

/** What a config must meet before it runs or is stored. A stored run that falls short still opens. */
export function requireRunnable(config: Config): void {
  for (const name of planOf(config).prompts) {
    const given = placeholdersOf(config.prompts[name])
    const missing = PROMPTS[name].needs
      ?.map((need) => need.split('|'))
      .find((either) => !either.some((placeholder) => given.includes(placeholder)))
    if (missing) throw new InputError(`prompts.${name} has no {${missing[0]}}, so the model would never be told it.`)
  }
  for (const role of CHAT_ROLES) {
    const [secret] = secretsIn(config[role].parameters)
    if (secret)
      throw new InputError(
        `${role}.parameters holds a key in "${secret}", and a run stores no key. Write "${KEY_PLACEHOLDER}" there, and give the key with apiKeyEnv or under Settings.`,
      )
  }
}
