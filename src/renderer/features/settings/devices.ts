import { DEVICES, type Settings } from '../../../core/config/settings.ts'

export const DEVICE_NAMES: Record<Settings['device'], string> = {
  auto: 'Automatic',
  cpu: 'CPU',
  cuda: 'CUDA',
  tensorrt: 'TensorRT',
  directml: 'DirectML',
  coreml: 'Core ML',
  webgpu: 'WebGPU',
}

export const DEVICE_OPTIONS = DEVICES.map((id) => ({ id, label: DEVICE_NAMES[id] }))
