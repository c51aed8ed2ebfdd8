import { oc, type } from '@orpc/contract'
import { z } from 'zod'
import { DEVICES, type Settings } from '../core/config/settings.ts'

export interface SystemInfo {
  version: string
  workspace: string
  /** Differs between any two workspaces, even at one path. The interface keeps its drafts under it. */
  workspaceKey: string
  /** Without one, a typed key is held in memory until the process exits. */
  hasKeychain: boolean
}

export interface DeviceInUse {
  provider: Exclude<Settings['device'], 'auto'>
  passedOver: { provider: string; reason: string }[]
}

export interface Demo {
  datasetId: number
  /** In the order in which they run. */
  runIds: number[]
}

export const systemContract = {
  info: oc.output(type<SystemInfo>()),
  /** Paths that continue the prefix. Folders end in a separator, and are offered for either kind. */
  completePath: oc
    .input(z.object({ prefix: z.string().max(4096), kind: z.enum(['file', 'folder']) }))
    .output(type<string[]>()),
  /** What a config's `device` comes to, proved by an inference. */
  device: oc.input(z.object({ device: z.enum(DEVICES) })).output(type<DeviceInUse>()),
  /** Starts the demo, or returns the one under way. */
  startDemo: oc.output(type<Demo>()),
  /** The demo under way. */
  demo: oc.output(type<Demo | null>()),
}
