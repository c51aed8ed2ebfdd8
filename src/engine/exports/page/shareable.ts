import { mapTexts } from '../../../core/config/secrets.ts'
import { withoutFolders } from '../../../core/local-paths.ts'

const URLS = /\b[a-z][a-z\d+.-]{1,15}:\/\/[^\s"'<>]*[^\s"'<>.,;:)]/gi
const HOSTS = /\b(?:localhost|(?:\d{1,3}\.){3}\d{1,3})(?::\d+)?\b/g
const KEYS = /\b(?:Bearer\s+[\w.~+/=-]{16,}|(?:sk|hf|gsk|xai)[-_][\w-]{16,}|AIza[\w-]{30,})/g

/** Every text in the value, without folders, addresses and what looks like a key. `addresses` are the runs' own servers. */
export function shareable<Value>(value: Value, addresses: readonly string[]): Value {
  // A bare name such as "model" may be an ordinary word too.
  const hosts = addresses
    .flatMap((address) => [URL.parse(address)?.host ?? '', URL.parse(address)?.hostname ?? ''])
    .filter((host) => /[.:\d-]/.test(host))
  return mapTexts(value, (text) => {
    const unlinked = hosts.reduce((rest, host) => rest.replaceAll(host, '[address]'), text.replace(URLS, '[address]'))
    return withoutFolders(unlinked.replace(HOSTS, '[address]').replace(KEYS, '[key]'))
  }) as Value
}
