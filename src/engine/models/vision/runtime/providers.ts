import { readFile } from 'node:fs/promises'
import { availableParallelism } from 'node:os'
import { env, InferenceSession, listSupportedBackends } from 'onnxruntime-node'
import { InputError, messageOf } from '../../../../core/errors.ts'
import { installedPath } from '../../../installation.ts'
import type { Device, ProviderReport } from '../calls.ts'
import { whyUnloadable } from './cuda-libraries.ts'
import { float32, floatsOf, indices } from './tensors.ts'

export type Provider = ProviderReport['provider']

// Failures arrive as exceptions, and a provider that `auto` passes over is no failure.
env.logLevel = 'fatal'

const CUDA_SETUP = "Linux x64, an NVIDIA driver, CUDA 13, cuDNN 9, and ONNX Runtime's CUDA provider"

interface ProviderFacts {
  backend: string
  needs: string
  /** Where the backend alone will not do. */
  execution?: InferenceSession.ExecutionProviderConfig[]
  /** Our graphs that it is known to get wrong. */
  leavesToCpu?: string[]
}

const PROVIDERS: Record<Provider, ProviderFacts> = {
  cpu: { backend: 'cpu', needs: 'a working installation of onnxruntime-node' },
  cuda: { backend: 'cuda', needs: CUDA_SETUP },
  // What TensorRT cannot compile should stay on the GPU.
  tensorrt: { backend: 'tensorrt', needs: `TensorRT 10, ${CUDA_SETUP}`, execution: ['tensorrt', 'cuda'] },
  // Its fused attention ignores `unidirectional`, which the text encoder needs.
  directml: {
    backend: 'dml',
    needs: 'Windows and a DirectX 12 graphics driver',
    leavesToCpu: ['owlvit-text', 'owlvit-text-int8'],
  },
  coreml: { backend: 'coreml', needs: 'macOS on Apple silicon' },
  webgpu: {
    backend: 'webgpu',
    needs:
      'a Vulkan (with its loader, libvulkan1), Direct3D 12 or Metal graphics driver, and is not built for Linux on Arm',
    // Its fused attention gives wrong values on Mesa's driver. Our graphs have at most twelve such nodes.
    execution: [{ name: 'webgpu', forceCpuNodeNames: indices(12).map((index) => `attention${index}`) }],
  },
}

/**
 * The others must be named: TensorRT and Core ML compile for minutes or split a graph into many parts,
 * and WebGPU also answers on a software driver that is far slower than the CPU.
 */
const AUTOMATIC: Provider[] = ['cuda', 'directml']

export function providerFor(graph: string, provider: Provider): Provider {
  return PROVIDERS[provider].leavesToCpu?.includes(graph) ? 'cpu' : provider
}

export function sessionOptions(provider: Provider, weightsFolder?: string): InferenceSession.SessionOptions {
  return {
    executionProviders: PROVIDERS[provider].execution ?? [PROVIDERS[provider].backend],
    intraOpNumThreads: availableParallelism(),
    // A planned layout is one more block beside the first run's memory, and DirectML refuses it.
    enableMemPattern: false,
    logSeverityLevel: 4,
    extra: {
      session: {
        // Between runs, a spinning thread would take the core from the other graph's threads, and from the window.
        force_spinning_stop: '1',
        ...(weightsFolder && { model_external_initializers_file_folder_path: weightsFolder }),
      },
    },
  }
}

/** A provider that starts and computes. Whether it computes a model rightly is for `admit` to say. */
export async function chooseProvider(device: Device): Promise<ProviderReport> {
  if (device !== 'auto') {
    const reason = await whyNot(device)
    if (reason === null) return { provider: device, passedOver: [] }
    throw new InputError(`The device "${device}" cannot run here: ${reason}. It needs ${PROVIDERS[device].needs}.`, {
      code: 'device-unusable',
      device,
    })
  }
  const passedOver: ProviderReport['passedOver'] = []
  for (const provider of AUTOMATIC.filter(isBuiltIn)) {
    const reason = await whyNot(provider)
    if (reason === null) return { provider, passedOver }
    passedOver.push({ provider, reason })
  }
  return { provider: 'cpu', passedOver }
}

function isBuiltIn(provider: Provider): boolean {
  return listSupportedBackends().some(({ name }) => name === PROVIDERS[provider].backend)
}

/** Null when the provider computes the probe's product rightly, with no help from the CPU. */
async function whyNot(provider: Provider): Promise<string | null> {
  if (!isBuiltIn(provider)) return `onnxruntime-node has no such provider on ${process.platform} ${process.arch}`
  const alone = provider === 'cpu' ? {} : { extra: { session: { disable_cpu_ep_fallback: '1' } } }
  try {
    const graph = await readFile(installedPath('models', 'graphs', 'probe.onnx'))
    const session = await InferenceSession.create(graph, { ...sessionOptions(provider), ...alone })
    const outputs = await session.run({ x: float32([1, 2, 3, 4], [1, 4]) }).finally(() => session.release())
    return floatsOf(outputs, 'y').join() === '80,90,100,110' ? null : 'it computed a wrong result'
  } catch (error) {
    const isUnloadable = (provider === 'cuda' || provider === 'tensorrt') && /load.*library/i.test(messageOf(error))
    return isUnloadable ? whyUnloadable(provider) : reasonIn(error)
  }
}

export function reasonIn(error: unknown): string {
  return messageOf(error).trim().split('\n')[0]?.replace(/\.$/, '') ?? ''
}
