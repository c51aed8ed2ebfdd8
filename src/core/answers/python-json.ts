/** Strings are matched too, so that the words in them stay. */
const PYTHON_NUMBERS = /("[^"\\]*(?:\\.[^"\\]*)*")|NaN|-?Infinity/g

/** The NaN and Infinity that Python writes become null. */
export function withoutPythonNumbers(text: string): string {
  return /NaN|Infinity/.test(text) ? text.replace(PYTHON_NUMBERS, (_, string) => string ?? 'null') : text
}

export function parsePythonJson(text: string): unknown {
  return JSON.parse(withoutPythonNumbers(text))
}

const SCALAR = /\b(?:np|numpy)\.\w+\(([^()]*)\)/.source
const ARRAY = /\b(?:np\.|torch\.)?(?:array|tensor)\((\[[^()]*\])[^()[\]]*\)/.source
const TOKEN = /b?'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|\b(?:True|False|None|nan|inf)\b|,\s*\)|[()]|\d\.(?!\d)/.source
const PYTHON_ONLY = new RegExp(`${SCALAR}|${ARRAY}|${TOKEN}`, 'g')
const IN_JSON: Record<string, string> = {
  True: 'true',
  False: 'false',
  None: 'null',
  nan: 'null',
  inf: 'null',
  '(': '[',
}

function asJson(text: string): string {
  return text.replace(PYTHON_ONLY, (token, scalar?: string, array?: string) => {
    const inner = scalar ?? array
    if (inner !== undefined) return asJson(inner)
    if (/^b?['"]/.test(token))
      return `"${token.slice(token.startsWith('b') ? 2 : 1, -1).replace(/\\x|\\.|"/g, (part) => ({ '\\x': '\\u00', "\\'": "'", '"': '\\"' })[part] ?? part)}"`
    return IN_JSON[token] ?? (token.endsWith(')') ? ']' : `${token}0`)
  })
}

/** JSON, or a value as Python prints it, which is how pandas writes a list or a dictionary into a cell. */
export function parsePythonValue(text: string): unknown {
  try {
    return parsePythonJson(text)
  } catch {
    return JSON.parse(asJson(text))
  }
}
