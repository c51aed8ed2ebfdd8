/** The user's file, option or config is at fault. The message names the cause and, where it can, the fix. */
export class InputError extends Error {
  override name = 'InputError'
}

export function messageOf(error: unknown): string {
  return error instanceof Error ? error.message : String(error)
}
