import { useState } from 'react'

/** One of a few choices, remembered by this browser. The first is the default. */
export function usePreference<Choice extends string>(
  name: string,
  choices: readonly [Choice, ...Choice[]],
): [Choice, (choice: Choice) => void] {
  const [choice, setChoice] = useState(() => choices.find((one) => one === localStorage.getItem(name)) ?? choices[0])
  const choose = (next: Choice): void => {
    localStorage.setItem(name, next)
    setChoice(next)
  }
  return [choice, choose]
}
