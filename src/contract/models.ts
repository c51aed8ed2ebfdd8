import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import type { PROOF_TEXT } from '../core/model-facts.ts'

type Seen = 'yes' | 'no' | 'unknown'

/** A catalogue entry, and how much of it is on disk. */
export interface EmbeddedModel {
  id: string
  role: 'detector' | 'matcher' | 'chat' | 'segmenter'
  title: string
  source: string
  licence: string
  trainingData: string
  seenCoco: Seen
  seenRefcoco: Seen
  proof: keyof typeof PROOF_TEXT
  ready: boolean
  bytes: number
  bytesPresent: number
}

export interface DownloadState {
  downloading: boolean
  /** Why the last download failed. */
  error: string | null
}

/** ONNX Runtime's libraries for NVIDIA GPUs, which are too large to come with it. */
export interface CudaProvider {
  id: string
  isOffered: boolean
  isInstalled: boolean
  /** Roughly. */
  bytes: number
}

export interface ModelsFolder {
  path: string
  source: 'environment' | 'chosen' | 'default'
}

const oneModel = z.object({ id: z.string() })

export const modelsContract = {
  list: oc.output(type<(EmbeddedModel & DownloadState)[]>()),
  /** Returns at once; `jobs.list` shows the progress. What has arrived when it is cancelled is kept. */
  download: oc.input(oneModel),
  cuda: oc.output(type<CudaProvider & DownloadState>()),
  /** Returns at once; `jobs.list` shows the progress. */
  installCuda: oc,
  /** The bytes that a run with this config, or runs with a list of them, must download first. */
  toDownload: oc.input(z.object({ settings: z.unknown() })).output(type<number>()),
  folder: oc.output(type<ModelsFolder>()),
  /** Null restores the default. */
  chooseFolder: oc.input(z.object({ path: z.string().trim().min(1, 'Name a folder.').nullable() })),
}
