/** A folder's name may hold spaces, but not at its ends. */
const NAME = String.raw`[^\s\\/"'<>|:,;](?:[^\n\\/"'<>|:,;]{0,120}[^\s\\/"'<>|:,;])?`
const ROOT = String.raw`(?:file://|~)?/|[A-Za-z]:(?:\\+|/)|\\\\`
const FOLDERS = new RegExp(String.raw`(?<![\w./\\<\])}*-])(?:${ROOT})(?:${NAME}(?:\\+|/))+`, 'g')

/** Each absolute path in a message becomes the name of its file. A web address stays. */
export function withoutFolders(text: string): string {
  return text.replace(FOLDERS, '')
}

export function isAbsolutePath(text: string): boolean {
  return /^(\/|~\/|[A-Za-z]:[\\/]|\\\\|file:\/\/)/.test(text)
}

/** For a value that may be a path as a whole. */
export function withoutOwnFolders<Value>(value: Value): Value | string {
  return typeof value === 'string' && isAbsolutePath(value) ? withoutFolders(value.replace(/[\\/]+$/, '')) : value
}

/** Gives each absolute name from the deepest folder that holds them all, so that they stay distinct. */
export function relativeNames(names: readonly string[]): (name: string) => string {
  const partsOf = (name: string): string[] => name.split(/[\\/]/)
  const [first = [], ...rest] = names.filter(isAbsolutePath).map((name) => partsOf(name).slice(0, -1))
  const parted = first.findIndex((part, depth) => rest.some((parts) => parts[depth] !== part))
  const shared = parted < 0 ? first.length : parted
  return (name) => (isAbsolutePath(name) ? partsOf(name).slice(shared).join('/') : name)
}
