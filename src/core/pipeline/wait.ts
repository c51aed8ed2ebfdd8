/** A pause that a server has caused, before a call is tried again. */
export interface Wait {
  server: string
  cause: 'rate limit' | 'failure'
  remainingMs: number
}

export function waitInWords({ server, cause, remainingMs }: Wait): string {
  const why = cause === 'rate limit' ? 'is limiting the rate of calls' : 'did not answer'
  return `Waiting ${Math.ceil(remainingMs / 1000)} s: ${new URL(server).host} ${why}`
}
