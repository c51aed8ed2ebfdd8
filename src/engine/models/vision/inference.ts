import { existsSync } from 'node:fs'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { InputError } from '../../../core/errors.ts'
import { type CatalogueEntry, entryOf, filesNeeded, identityOf } from '../weights/catalogue.ts'
import { admit } from './admit.ts'
import type {
  Chosen,
  Device,
  Effort,
  Located,
  ModelCall,
  ModelChoice,
  ProviderReport,
  VisionOperations,
} from './calls.ts'
import { loadSmolVlm } from './chat/smolvlm.ts'
import { type Detector, detect, scoreBoxes } from './detectors/detector.ts'
import { loadGroundingDino } from './detectors/grounding-dino.ts'
import { loadOwlExport, OWL_V2, OWL_VIT } from './detectors/owl-export.ts'
import { loadOwlVit } from './detectors/owlvit.ts'
import { loadYoloWorld } from './detectors/yolo-world.ts'
import { loadSiglip2 } from './matchers/siglip2.ts'
import { type Loaded, loadChecked } from './rewrites/check.ts'
import { Graphs } from './runtime/graphs.ts'
import { Memo } from './runtime/memo.ts'
import { chooseProvider, type Provider } from './runtime/providers.ts'
import { loadSam } from './sam.ts'
import { type Measurement, type SelfTest, testChat, testDetector, testMatcher, testSegmenter } from './self-tests.ts'

/** Of each role. Two let runs with different models take turns; each takes a gigabyte or so. */
const MODELS_KEPT = 2

type Loaders<Model> = Partial<Record<CatalogueEntry['family'], (graphs: Graphs, choice: ModelChoice) => Promise<Model>>>

const DETECTORS: Loaders<Detector> = {
  owlvit: (graphs, choice) => (choice.path ? loadOwlExport(graphs, choice.path, OWL_VIT) : loadOwlVit(graphs, choice)),
  owlv2: (graphs, choice) => loadOwlExport(graphs, exportPath(graphs, choice), OWL_V2),
  'yolo-world': (graphs, choice) => loadYoloWorld(graphs, exportPath(graphs, choice)),
  'grounding-dino': (graphs, choice) => loadGroundingDino(graphs, exportPath(graphs, choice)),
}

function exportPath({ folder }: Graphs, { id, path }: ModelChoice): string {
  return path || join(folder, entryOf(id).files[0].name)
}

/** The models of one role, which load when first asked for. */
class Models<Model> {
  readonly #role: CatalogueEntry['role']
  readonly #loaders: Loaders<Model>
  readonly #selfTest: SelfTest<Model>
  readonly #loaded = new Map<string, Loaded<Model>>()
  readonly #admitted = new Memo<ProviderReport>(32)

  constructor(role: CatalogueEntry['role'], loaders: Loaders<Model>, selfTest: SelfTest<Model>) {
    this.#role = role
    this.#loaders = loaders
    this.#selfTest = selfTest
  }

  admit(call: Located<Chosen>, offered: ProviderReport): Promise<ProviderReport> {
    const testOn = async (provider: Provider): Promise<Measurement[]> => {
      const { graphs, model } = await this.#open(call, provider)
      return this.#selfTest(model, call.model).finally(() => graphs.release())
    }
    const key = `${call.folder} ${identityOf(call.model)} ${call.model.device}`
    return this.#admitted.get(key, () => admit(call.model, offered, testOn))
  }

  async load(call: Located<Chosen>, provider: Provider): Promise<Loaded<Model>> {
    const key = `${call.folder} ${identityOf(call.model)} ${provider}`
    const known = this.#loaded.get(key)
    if (known) return known
    for (const [oldest, each] of [...this.#loaded].slice(0, 1 - MODELS_KEPT)) {
      this.#loaded.delete(oldest)
      await each.graphs.release()
    }
    const fresh = await this.#open(call, provider)
    this.#loaded.set(key, fresh)
    return fresh
  }

  async #open(call: Located<Chosen>, provider: Provider): Promise<Loaded<Model>> {
    const { model: choice, folder } = call
    const entry = entryOf(choice.id)
    const loader = this.#loaders[entry.family]
    if (!loader) throw new InputError(`${entry.id} is a ${entry.role} model, and a ${this.#role} model is needed here.`)
    if (!filesNeeded(entry, choice).every((file) => existsSync(join(folder, file.name))))
      throw new InputError(`The files of ${entry.id} are not in ${folder}.`, {
        code: 'weights-missing',
        model: entry.id,
      })
    const load = async (graphs: Graphs): Promise<Loaded<Model>> => {
      try {
        return { graphs, model: await loader(graphs, choice) }
      } catch (error) {
        await graphs.release()
        throw error
      }
    }
    if (provider !== 'cpu' || choice.rewrite === false) return load(new Graphs(folder, provider))
    return loadChecked(call, load, (model) => this.#selfTest(model, choice))
  }
}

/** What the inference worker serves, one call at a time. */
export function createVisionOperations(): VisionOperations {
  const queue = new PQueue({ concurrency: 1 })
  const providers = new Memo<ProviderReport>(8)
  const offered = (device: Device = 'auto'): Promise<ProviderReport> =>
    providers.get(device, () => chooseProvider(device))
  const roles = {
    detector: new Models('detector', DETECTORS, testDetector),
    matcher: new Models('matcher', { siglip2: loadSiglip2 }, testMatcher),
    chat: new Models('chat', { smolvlm: loadSmolVlm }, testChat),
    segmenter: new Models('segmenter', { sam: loadSam }, testSegmenter),
  }

  const serve =
    <Model, Call extends ModelCall, Result extends object>(
      models: Models<Model>,
      work: (model: Model, call: Call) => Promise<Result>,
    ) =>
    (call: Located<Call>): Promise<Result & Effort> =>
      queue.add(async () => {
        const { provider, passedOver } = await models.admit(call, await offered(call.model.device))
        const { graphs, model, notes = [] } = await models.load(call, provider)
        const result = await graphs.measure<Result & { notes?: string[] }>(() => work(model, call))
        const why = passedOver.map((other) => `Not on ${other.provider}: ${other.reason}.`)
        return {
          ...result,
          device: provider,
          notes: [`Ran on ${provider}.`, ...why, ...notes, ...(result.notes ?? [])],
        }
      })

  return {
    detect: serve(roles.detector, detect),
    scoreBoxes: serve(roles.detector, scoreBoxes),
    match: serve(roles.matcher, (match, call) => match(call)),
    chat: serve(roles.chat, (model, call) => model.chat(call)),
    segment: serve(roles.segmenter, (sam, call) => sam.segment(call)),
    encode: serve(roles.segmenter, (sam, call) => sam.encode(call.image)),
    refine: serve(roles.segmenter, (sam, call) => sam.refine(call)),
    provider: (device) => queue.add(() => offered(device)),
    admit: (call) =>
      queue.add(async () => roles[entryOf(call.model.id).role].admit(call, await offered(call.model.device))),
  }
}
