import { isRecord } from '../is-record.ts'

/** In a role's `parameters`, it stands for the role's key. */
export const KEY_PLACEHOLDER = '{apiKey}'

const SECRET_NAME =
  /^(.*(api|access|secret|private|subscription)[_-]?key([_-]?id)?|key|.*(secret|password|credentials?|authorization)|(.*(api|access|auth|bearer|session|refresh|hf|ad)[_-]?)?token)$/i

export function mapTexts(value: unknown, change: (text: string, name: string) => string, name = ''): unknown {
  if (typeof value === 'string') return change(value, name)
  if (Array.isArray(value)) return value.map((item) => mapTexts(item, change, name))
  if (!isRecord(value)) return value
  return Object.fromEntries(Object.entries(value).map(([field, inner]) => [field, mapTexts(inner, change, field)]))
}

function isSecret(text: string, name: string): boolean {
  return SECRET_NAME.test(name) && text !== '' && !text.includes(KEY_PLACEHOLDER)
}

/** The names of the fields that hold a key, at any depth. */
export function secretsIn(parameters: unknown): string[] {
  const names: string[] = []
  mapTexts(parameters, (text, name) => {
    if (isSecret(text, name)) names.push(name)
    return text
  })
  return names
}

export function withoutSecrets(parameters: unknown): unknown {
  return mapTexts(parameters, (text, name) => (isSecret(text, name) ? KEY_PLACEHOLDER : text))
}

export function withKey(parameters: object = {}, key = ''): object {
  return mapTexts(parameters, (text) => text.replaceAll(KEY_PLACEHOLDER, () => key)) as object
}
