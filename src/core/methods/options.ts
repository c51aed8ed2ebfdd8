import type { Config } from '../config/config.ts'
import type { Settings, SettingsPatch } from '../config/settings.ts'
import { InputError } from '../errors.ts'
import type { Method, Option } from '../pipeline/method.ts'
import { METHODS, methodNamed } from './index.ts'

const OPTIONS: Record<Option, { isOn(settings: Settings): boolean; off: SettingsPatch }> = {
  oracle: { isOn: ({ oracle }) => oracle !== null, off: { oracle: null } },
  'describe.attentive': { isOn: ({ describe }) => describe.attentive, off: { describe: { attentive: false } } },
  'select.generalised': { isOn: ({ select }) => select.generalised, off: { select: { generalised: false } } },
  'select.evidence': { isOn: ({ select }) => select.evidence, off: { select: { evidence: false } } },
  'marks.lookAgain': { isOn: ({ marks }) => marks.lookAgain, off: { marks: { lookAgain: false } } },
  'agent.url': { isOn: ({ agent }) => Boolean(agent.url), off: { agent: { url: null } } },
  'select.form=marks': { isOn: ({ select }) => select.form === 'marks', off: { select: { form: 'single' } } },
}

function foreignTo(method: Method): Option[] {
  return (Object.keys(OPTIONS) as Option[]).filter((option) => !method.options.includes(option))
}

export function requireOwnOptions(config: Config, method: Method): void {
  const option = foreignTo(method).find((each) => OPTIONS[each].isOn(config))
  if (!option) return
  const owners = METHODS.filter(({ options }) => options.includes(option)).map(({ name }) => name)
  throw new InputError(`${option} needs method=${owners.join(' or ')}, and the method is ${method.name}.`)
}

/** The patches that move a config to another method, and turn off what that one does not take. */
export function switchTo(name: string): SettingsPatch[] {
  const off = foreignTo(methodNamed(name)).map((option) => OPTIONS[option].off)
  return [...off, { method: name, select: { form: 'single' }, ...(name === 'marks' && { marks: { edition: 2 } }) }]
}
