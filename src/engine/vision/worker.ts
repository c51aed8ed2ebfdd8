import { existsSync } from 'node:fs'
import { join } from 'node:path'
import PQueue from 'p-queue'
import { InputError } from '../../core/errors.ts'
import { type CatalogueEntry, entryOf, filesNeeded, identityOf } from '../weights/catalogue.ts'
import type { Device, Effort, Located, ModelCall, ModelChoice, ProviderReport, VisionOperations } from './calls.ts'
import { loadSmolVlm } from './chat/smolvlm.ts'
import { type Detector, detect, scoreBoxes } from './detectors/detector.ts'
import { loadGroundingDino } from './detectors/grounding-dino.ts'
import { loadOwlExport, OWL_V2, OWL_VIT } from './detectors/owl-export.ts'
import { loadOwlVit } from './detectors/owlvit.ts'
import { loadYoloWorld } from './detectors/yolo-world.ts'
import { Graphs } from './runtime/graphs.ts'
import { Memo } from './runtime/memo.ts'
import { chooseProvider } from './runtime/providers.ts'
import { loadSam } from './sam.ts'

/** Of each role. Two let runs with different models take turns; each takes a gigabyte or so. */
const MODELS_KEPT = 2

type Loaders<Model> = Partial<Record<CatalogueEntry['family'], (graphs: Graphs, choice: ModelChoice) => Promise<Model>>>

const DETECTORS: Loaders<Detector> = {
  owlvit: (graphs, { path }) => (path ? loadOwlExport(graphs, path, OWL_VIT) : loadOwlVit(graphs)),
  owlv2: (graphs, choice) => loadOwlExport(graphs, exportPath(graphs, choice), OWL_V2),
  'yolo-world': (graphs, choice) => loadYoloWorld(graphs, exportPath(graphs, choice)),
  'grounding-dino': (graphs, choice) => loadGroundingDino(graphs, exportPath(graphs, choice)),
}

function exportPath({ folder }: Graphs, { id, path }: ModelChoice): string {
  return path || join(folder, entryOf(id).files[0].name)
}

/** What the inference child serves: one call at a time, on models that load when first asked for. */
export function createVisionOperations(): VisionOperations {
  const queue = new PQueue({ concurrency: 1 })
  const providers = new Memo<ProviderReport>(8)
  const provider = (device: Device): Promise<ProviderReport> => providers.get(device, () => chooseProvider(device))

  function role<Model>(name: CatalogueEntry['role'], loaders: Loaders<Model>) {
    const loaded = new Map<string, { graphs: Graphs; model: Model }>()

    async function load({ model: choice, folder }: Located<ModelCall>): Promise<{ graphs: Graphs; model: Model }> {
      const entry = entryOf(choice.id)
      const loader = loaders[entry.family]
      if (!loader) throw new InputError(`${entry.id} is a ${entry.role} model, and a ${name} model is needed here.`)
      const graphs = new Graphs(folder, (await provider(choice.device ?? 'auto')).provider)
      const key = `${folder} ${identityOf(choice)} ${graphs.provider}`
      const known = loaded.get(key)
      if (known) return known
      if (!filesNeeded(entry, choice).every((file) => existsSync(join(folder, file.name))))
        throw new InputError(
          `The files of ${entry.id} are not in ${folder}. Run: groundscope models download ${entry.id}`,
        )
      for (const [oldest, each] of [...loaded].slice(0, 1 - MODELS_KEPT)) {
        loaded.delete(oldest)
        await each.graphs.release()
      }
      try {
        const fresh = { graphs, model: await loader(graphs, choice) }
        loaded.set(key, fresh)
        return fresh
      } catch (error) {
        await graphs.release()
        throw error
      }
    }

    return <Call extends ModelCall, Result extends object>(work: (model: Model, call: Call) => Promise<Result>) =>
      (call: Located<Call>): Promise<Result & Effort> =>
        queue.add(async () => {
          const { graphs, model } = await load(call)
          const result = await graphs.measure<Result & { notes?: string[] }>(() => work(model, call))
          return { ...result, notes: [`Ran on ${graphs.provider}.`, ...(result.notes ?? [])] }
        })
  }

  const withDetector = role('detector', DETECTORS)
  const withChat = role('chat', { smolvlm: loadSmolVlm })
  const withSegmenter = role('segmenter', { sam: loadSam })
  return {
    detect: withDetector(detect),
    scoreBoxes: withDetector(scoreBoxes),
    chat: withChat((model, call) => model.chat(call)),
    check: withChat((model, call) => model.check(call)),
    segment: withSegmenter((segment, call) => segment(call)),
    provider: (device) => queue.add(() => provider(device)),
  }
}
