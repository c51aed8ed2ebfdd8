import { PROBE_NAMES, type ProbeName } from './probes.ts'

// A derived sample's id names its probe and seed, so that answers to another can be told and refused.

export function probeSampleId(name: ProbeName, seed: number, sourceId: string): string {
  return `${name}:${seed}:${sourceId}`
}

const PARTS = new RegExp(`^(${PROBE_NAMES.join('|')}):(\\d+):(.*)$`, 's')

/** Null for any other id. */
export function readProbeSampleId(id: string | undefined): { name: ProbeName; seed: number; sourceId: string } | null {
  const [, name, seed, sourceId = ''] = PARTS.exec(id ?? '') ?? []
  return name ? { name: name as ProbeName, seed: Number(seed), sourceId } : null
}
