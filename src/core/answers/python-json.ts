/** Strings are matched too, so that the words in them stay. */
const PYTHON_NUMBERS = /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g

/** The NaN and Infinity that Python writes become null. */
export function withoutPythonNumbers(text: string): string {
  return /NaN|Infinity/.test(text) ? text.replace(PYTHON_NUMBERS, (_, string) => string ?? 'null') : text
}

export function parsePythonJson(text: string): unknown {
  return JSON.parse(withoutPythonNumbers(text))
}
