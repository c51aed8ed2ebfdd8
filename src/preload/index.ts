import { contextBridge, ipcRenderer } from 'electron'
import { CHOOSE_PATH_CHANNEL, type NativeExtras } from '../contract/native.ts'

const extras: NativeExtras = { choosePath: (kind) => ipcRenderer.invoke(CHOOSE_PATH_CHANNEL, kind) }

contextBridge.exposeInMainWorld('groundscope', extras)
