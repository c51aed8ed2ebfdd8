import { readFile } from 'node:fs/promises'
import { InferenceSession } from 'onnxruntime-node'
import { installedPath } from '../../installation.ts'
import type { TensorInfo } from './onnx-file.ts'
import { type Provider, sessionOptions } from './providers.ts'
import type { Tensors } from './tensors.ts'

export interface Graph {
  (inputs: Tensors): Promise<Tensors>
  gives: TensorInfo[]
}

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
    return this.open(name, await readFile(installedPath('models', 'graphs', `${name}.onnx`)), this.folder)
  }

  async open(name: string, model: Uint8Array, weightsFolder: string): Promise<Graph> {
    const session = await InferenceSession.create(model, sessionOptions(this.provider, weightsFolder))
    this.#sessions.push(session)
    const run = (inputs: Tensors): Promise<Tensors> => {
      this.#runs.push(name)
      return session.run(inputs)
    }
    return Object.assign(run, { gives: session.outputMetadata.flatMap(infoOf) })
  }

  /** The names of the graphs that ran since the last time. */
  takeRuns(): string[] {
    return this.#runs.splice(0)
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
