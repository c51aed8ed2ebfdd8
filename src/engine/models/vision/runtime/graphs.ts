import { readFile } from 'node:fs/promises'
import { InferenceSession } from 'onnxruntime-node'
import { installedPath } from '../../../installation.ts'
import type { ModelVariant } from '../../weights/catalogue.ts'
import type { TensorInfo } from './onnx-file.ts'
import { type Provider, providerFor, sessionOptions } from './providers.ts'
import type { Tensors } from './tensors.ts'

export type Run = (inputs: Tensors) => Promise<Tensors>

export interface Graph extends Run {
  gives: TensorInfo[]
}

/** Opens the graphs of one model on one provider, and records which of them run. */
export class Graphs {
  readonly folder: string
  readonly provider: Provider
  /** Whether an export's layers may be rewritten, and whether its adapter tried to. */
  readonly rewriting: { isAllowed: boolean; isUsed: boolean }
  readonly #sessions: InferenceSession[] = []
  #runs: string[] = []
  #loadingMs = 0

  constructor(folder: string, provider: Provider, mayRewrite = false) {
    this.folder = folder
    this.provider = provider
    this.rewriting = { isAllowed: mayRewrite, isUsed: false }
  }

  /** One of our graphs, which reads its weights from the model's folder. */
  async bundled(graph: string, precision?: ModelVariant['precision']): Promise<Graph> {
    const name = precision === 'int8' ? `${graph}-int8` : graph
    return this.open(name, await readFile(installedPath('models', 'graphs', `${name}.onnx`)), this.folder)
  }

  /** The same, loaded by its first run. */
  bundledLater(name: string): Run {
    let graph: Graph | undefined
    return async (inputs) => {
      const started = performance.now()
      graph ??= await this.bundled(name)
      this.#loadingMs += performance.now() - started
      return graph(inputs)
    }
  }

  async open(name: string, model: Uint8Array, weightsFolder: string): Promise<Graph> {
    const session = await InferenceSession.create(
      model,
      sessionOptions(providerFor(name, this.provider), weightsFolder),
    )
    this.#sessions.push(session)
    const run = (inputs: Tensors): Promise<Tensors> => {
      this.#runs.push(name)
      return session.run(inputs)
    }
    return Object.assign(run, { gives: session.outputMetadata.flatMap(infoOf) })
  }

  /** Adds to a result which graphs it ran, and how long it took without loading any. */
  async measure<Result>(work: () => Promise<Result>): Promise<Result & { durationMs: number; graphRuns: string[] }> {
    this.#runs = []
    this.#loadingMs = 0
    const started = performance.now()
    const result = await work()
    return { ...result, durationMs: performance.now() - started - this.#loadingMs, graphRuns: this.#runs }
  }

  async release(): Promise<void> {
    for (const session of this.#sessions.splice(0)) await session.release()
  }
}

function infoOf(value: InferenceSession.ValueMetadata): TensorInfo[] {
  if (!value.isTensor) return []
  const shape = value.shape.map((size) => (typeof size === 'number' ? size : null))
  return [{ name: value.name, type: value.type, shape }]
}
