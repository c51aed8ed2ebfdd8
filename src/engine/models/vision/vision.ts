import type { Detection } from '../../../core/pipeline/ports.ts'
import { WorkerProcess } from '../../workers/worker-process.ts'
import { cudaEnvironment } from '../weights/cuda.ts'
import type { Weights } from '../weights/weights.ts'
import type {
  ChatCall,
  ChatResult,
  Chosen,
  DetectCall,
  DetectResult,
  Device,
  Effort,
  EncodedImage,
  Located,
  MatchCall,
  MatchResult,
  ModelCall,
  ModelChoice,
  ProviderReport,
  RefineCall,
  ScoreBoxesCall,
  ScoreBoxesResult,
  SegmentCall,
  SegmentResult,
  VisionOperations,
} from './calls.ts'

/** Left to itself, glibc keeps up to 400 MB of the copies of weights that loading makes and frees. */
const ALLOCATOR = { MALLOC_MMAP_THRESHOLD_: String(2 ** 21), MALLOC_TRIM_THRESHOLD_: String(2 ** 25) }

/** The embedded models, in a child that serves one call at a time. Call `Weights.ensure` for a model first. */
export class Vision {
  readonly #worker: WorkerProcess<VisionOperations>
  readonly #weights: Weights

  constructor(weights: Weights, { givesWay = false } = {}) {
    const environment = (): NodeJS.ProcessEnv => ({ ...ALLOCATOR, ...cudaEnvironment(weights.folder) })
    this.#worker = new WorkerProcess('inference', { environment, givesWay })
    this.#weights = weights
  }

  /** Every pair of box and concept that scores `minScore` or more, best first, clipped to the image. */
  async detect(call: DetectCall): Promise<DetectResult & Effort> {
    const { rows, ...effort } = await this.#worker.call('detect', this.#locate(call))
    const detections: Detection[] = []
    for (let start = 0; start < rows.length; start += 6) {
      const at = (offset: number): number => rows[start + offset] as number
      const box = { x1: at(0), y1: at(1), x2: at(2), y2: at(3) }
      detections.push({ box, score: at(4), concept: call.concepts[at(5)] as string })
    }
    return { ...effort, detections: detections.sort((a, b) => b.score - a.score) }
  }

  /** A box that no detector box overlaps enough takes the logit of the one that overlaps it most. */
  async scoreBoxes(call: ScoreBoxesCall): Promise<ScoreBoxesResult & Effort> {
    return this.#worker.call('scoreBoxes', this.#locate(call))
  }

  async match(call: MatchCall): Promise<MatchResult & Effort> {
    return this.#worker.call('match', this.#locate(call))
  }

  async chat(call: ChatCall): Promise<ChatResult & Effort> {
    return this.#worker.call('chat', this.#locate(call))
  }

  async segment(call: SegmentCall): Promise<SegmentResult & Effort> {
    return this.#worker.call('segment', this.#locate(call))
  }

  async encode(call: ModelCall): Promise<EncodedImage & Effort> {
    return this.#worker.call('encode', this.#locate(call))
  }

  /** It has no mask where the worker lacks the image's encoding. */
  async refine(call: RefineCall): Promise<Partial<SegmentResult> & Effort> {
    return this.#worker.call('refine', this.#locate(call))
  }

  /** The provider that `device` comes to, proved by an inference. It needs no weights. */
  provider(device: Device): Promise<ProviderReport> {
    return this.#worker.call('provider', device)
  }

  /** The provider that runs this model: a GPU only if it gives the CPU's numbers. */
  admit(model: ModelChoice): Promise<ProviderReport> {
    return this.#worker.call('admit', this.#locate({ model }))
  }

  stop(): void {
    this.#worker.stop()
  }

  close(): void {
    void this.#worker.close()
  }

  #locate<Call extends Chosen>(call: Call): Located<Call> {
    return { ...call, folder: this.#weights.folderOf(call.model.id) }
  }
}
