import { installedPath } from '../installation.ts'

/** Each worker is named for why it is apart from the engine, and its program stands with the feature that it serves. */
const FOLDERS = {
  /** Native code that blocks its thread, and crashes Electron's processes. */
  inference: 'models/vision',
  /** Native code too, which must not wait behind an inference. */
  images: 'models/vision',
  /** Keeps a dataset's columns in memory, and answers at once. */
  filters: 'browse',
  /** Reads whole runs, for seconds. */
  queries: 'analysis',
  /** One for each figure: it reads whole runs, images and fonts. */
  figures: 'analysis/figures',
  /** One for each page to send: it needs the charts' library, which no other job should wait to load. */
  page: 'exports/page',
  /** Writes that may cover a whole run. */
  edits: 'review',
  /** One for each long job, so that it can be stopped alone and gives its memory back. */
  job: 'api',
}
export type WorkerName = keyof typeof FOLDERS

/** Its source under tests, else its build. */
export function programOf(name: WorkerName): string {
  return import.meta.url.endsWith('.ts')
    ? installedPath('src', 'engine', FOLDERS[name], `${name}.worker.ts`)
    : installedPath('out', 'main', `${name}.worker.js`)
}

/** Workers never run on Electron's own Node, where sharp and large ONNX allocations crash. */
export function stockNode(): string {
  return process.versions.electron ? (process.env.GROUNDSCOPE_NODE ?? 'node') : process.execPath
}
