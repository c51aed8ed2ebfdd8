import { readFile } from 'node:fs/promises'
import { InferenceSession } from 'onnxruntime-node'
import { installedPath } from '../../installation.ts'
import { type Provider, sessionOptions } from './providers.ts'
import type { Tensors } from './tensors.ts'

export type Graph = (inputs: Tensors) => Promise<Tensors>

/** Opens the graphs of one model on one provider, and records which of them run. */
export class Graphs {
  readonly folder: string
  readonly provider: Provider
  readonly #sessions: InferenceSession[] = []
  readonly #runs: string[] = []

  constructor(folder: string, provider: Provider) {
    this.folder = folder
    this.provider = provider
  }

  /** One of our graphs, which reads its weights from the model's folder. */
  async bundled(name: string): Promise<Graph> {
    const graph = await readFile(installedPath('models', 'graphs', `${name}.onnx`))
    const session = await InferenceSession.create(graph, sessionOptions(this.provider, this.folder))
    this.#sessions.push(session)
    return this.#recorded(name, session)
  }

  /** The names of the graphs that ran since the last time. */
  takeRuns(): string[] {
    return this.#runs.splice(0)
  }

  async release(): Promise<void> {
    for (const session of this.#sessions.splice(0)) await session.release()
  }

  #recorded(name: string, session: InferenceSession): Graph {
    return (inputs) => {
      this.#runs.push(name)
      return session.run(inputs)
    }
  }
}
