/** Strings are matched too, so that the words in them stay. */
const PYTHON_NUMBERS = /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g

/** The NaN and Infinity that Python writes are read as null. */
export function parsePythonJson(text: string): unknown {
  return JSON.parse(/NaN|Infinity/.test(text) ? text.replace(PYTHON_NUMBERS, (_, string) => string ?? 'null') : text)
}
