import { contextBridge, ipcRenderer, webUtils } from 'electron'
import { CHANNELS, LIST_KEYS_EVENT, type NativeExtras, type Outcome } from '../contract/native.ts'

async function invoke<Value>(channel: string, ...inputs: unknown[]): Promise<Value> {
  const outcome: Outcome<Value> = await ipcRenderer.invoke(channel, ...inputs)
  if ('error' in outcome) throw new Error(outcome.error)
  return outcome.value
}

const extras: NativeExtras = {
  choosePath: (kind) => invoke(CHANNELS.choosePath, kind),
  saveFile: (name, bytes) => invoke(CHANNELS.saveFile, name, bytes),
  openDropped: (files) => invoke(CHANNELS.openPaths, files.map(webUtils.getPathForFile)),
  cancelRequest: (name) => ipcRenderer.send(CHANNELS.cancelRequest, name),
}
contextBridge.exposeInMainWorld('groundscope', extras)

// The router hears of this as of the back button, and the page is not loaded again.
ipcRenderer.on(CHANNELS.goTo, (_event, address: string) => {
  history.pushState(null, '', address)
  dispatchEvent(new PopStateEvent('popstate'))
})
ipcRenderer.on(CHANNELS.listKeys, () => dispatchEvent(new Event(LIST_KEYS_EVENT)))
