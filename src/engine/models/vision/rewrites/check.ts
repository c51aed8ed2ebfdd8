import { createHash } from 'node:crypto'
import { readFile, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { env } from 'onnxruntime-node'
import manifest from '../../../../../package.json' with { type: 'json' }
import { identityOf } from '../../weights/catalogue.ts'
import type { Chosen, Located } from '../calls.ts'
import { Graphs } from '../runtime/graphs.ts'
import { reasonIn } from '../runtime/providers.ts'
import { disagreement, type Measurement } from '../self-tests.ts'

/** Of what a GPU is allowed: both graphs compute in full precision. */
const SHARE_OF_TOLERANCE = 0.1
const AGREES = 'agrees'

export interface Loaded<Model> {
  graphs: Graphs
  model: Model
  notes?: string[]
}

function verdictPath({ folder, model }: Located<Chosen>): string {
  const checked = [identityOf(model), manifest.version, env.versions.common, process.arch].join()
  return join(folder, `rewrite-${createHash('sha256').update(checked).digest('hex').slice(0, 16)}.txt`)
}

/**
 * A model on the CPU, with its layers rewritten if that gives the plain graph's numbers. The verdict is kept beside the
 * weights, so that the two are compared only once.
 */
export async function loadChecked<Model>(
  call: Located<Chosen>,
  load: (graphs: Graphs) => Promise<Loaded<Model>>,
  selfTest: (model: Model) => Promise<Measurement[]>,
): Promise<Loaded<Model>> {
  const graphsFor = (mayRewrite: boolean): Graphs => new Graphs(call.folder, 'cpu', mayRewrite)
  const readingsOf = ({ graphs, model }: Loaded<Model>): Promise<Measurement[]> =>
    selfTest(model).finally(() => graphs.release())
  const path = verdictPath(call)
  let verdict = await readFile(path, 'utf8').catch(() => '')
  if (!verdict) {
    const graphs = graphsFor(true)
    try {
      const first = await load(graphs)
      if (!graphs.rewriting.isUsed) return first
      const [rewritten, plain] = [await readingsOf(first), await readingsOf(await load(graphsFor(false)))]
      verdict = disagreement(plain, rewritten, 'the plain graph', SHARE_OF_TOLERANCE) ?? AGREES
      // In a folder that cannot be written to, each process compares again.
      await writeFile(path, verdict).catch(() => {})
    } catch (error) {
      if (!graphs.rewriting.isUsed) throw error
      // This may pass, as a lack of memory does, so it is not kept.
      verdict = reasonIn(error)
    }
  }
  if (verdict === AGREES) return load(graphsFor(true))
  return { ...(await load(graphsFor(false))), notes: [`Ran without rewritten layers: ${verdict}.`] }
}
