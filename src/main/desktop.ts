import { existsSync, readdirSync } from 'node:fs'
import { basename, resolve } from 'node:path'
import { type BrowserWindow, shell } from 'electron'
import { CHANNELS, type Outcome } from '../contract/native.ts'
import { messageOf } from '../core/errors.ts'
import type { EngineContext } from '../engine/api/context.ts'
import { createEngine } from '../engine/api/engine.ts'
import type { FetchHandler } from '../engine/api/http/serve-on-loopback.ts'
import { defaultWorkspace } from '../engine/api/open-workspace.ts'
import { installedPath } from '../engine/installation.ts'
import { ECHO_MS, type Stopping } from '../engine/jobs/jobs.ts'
import { databaseFile } from '../engine/store/database.ts'
import { findRun } from '../engine/store/runs.ts'
import { listSnapshots } from '../engine/store/snapshot-files.ts'
import { choosePaths, confirm, saveFile, showError } from './dialogs.ts'
import { recall, remember } from './memory.ts'
import { setMenu } from './menu.ts'
import { addressFor } from './open-paths.ts'
import { openOrAsk, recoverAndTell } from './opening.ts'
import { serveTo } from './protocol.ts'
import { watchRuns } from './watch-runs.ts'
import { bringForward, createWindow, goTo, load } from './window.ts'

/** What a start of the app, first or later, asks for. */
export interface Launch {
  workspace?: string | undefined
  paths: string[]
}

const RECENT_KEPT = 8

const isWorkspace = (folder: string): boolean => existsSync(databaseFile(folder)) || listSnapshots(folder).length > 0

/** The one window, and the workspace that it shows. */
export class Desktop {
  readonly #window: BrowserWindow
  #open: { context: EngineContext; engine: FetchHandler }
  #quitting: 'no' | 'asking' | 'pausing' | 'yes' = 'no'

  #pausingSince = 0

  /** Without a workspace it opens the last one, and the default one if that fails. */
  static async open(workspace: string | undefined): Promise<Desktop> {
    const window = createWindow()
    const last = recall().recentWorkspaces?.find(isWorkspace)
    try {
      return new Desktop(window, await openOrAsk(workspace ?? last ?? defaultWorkspace()))
    } catch (error) {
      if (workspace || !last) throw error
      const desktop = new Desktop(window, await openOrAsk(defaultWorkspace()))
      showError(window, 'The last workspace cannot be opened', error)
      return desktop
    }
  }

  private constructor(window: BrowserWindow, context: EngineContext) {
    this.#window = window
    this.#open = this.#start(context)
    serveTo(this.#window.webContents, (request) => this.#open.engine(request))
    this.#answerPage()
    this.#window.on('page-title-updated', (event, title) => {
      const { workspace } = this.#open.context
      if (workspace === defaultWorkspace()) return
      event.preventDefault()
      this.#window.setTitle(`${title} (${basename(workspace)})`)
    })
    this.#window.on('close', (event) => {
      if (this.#quitting === 'yes' || this.#open.context.runner.runIds.length === 0) return
      event.preventDefault()
      if (this.#quitting === 'no') void this.#askToQuit()
      else if (this.#quitting === 'pausing') this.quit()
    })
    load(this.#window, '/')
  }

  handle({ workspace, paths }: Launch): void {
    if (this.#window.isDestroyed()) return
    bringForward(this.#window)
    this.#attempt(async () => {
      if (workspace && !(await this.#switchTo(workspace))) return
      await this.#openPaths(paths)
    })
  }

  /** With no question asked, as when the system says so. The window stays for the calls in flight, until a second time. */
  quit(): void {
    const now = this.#quitting === 'pausing' && performance.now() - this.#pausingSince > ECHO_MS
    if (this.#quitting !== 'pausing') this.#pausingSince = performance.now()
    this.#quitting = 'pausing'
    void this.#pauseRuns({ now }).then(() => {
      this.#quitting = 'yes'
      if (!this.#window.isDestroyed()) this.#window.close()
    })
  }

  /** On the page of the runs, which shows what they wait for. */
  async #pauseRuns(options?: Stopping): Promise<void> {
    const { runner } = this.#open.context
    if (runner.runIds.length > 0 && !this.#window.isDestroyed()) goTo(this.#window, '/runs')
    await runner.pauseAll(options)
  }

  close(): Promise<void> {
    return this.#open.context.close()
  }

  #start(context: EngineContext): { context: EngineContext; engine: FetchHandler } {
    const others = (recall().recentWorkspaces ?? []).filter((folder) => folder !== context.workspace)
    remember({ recentWorkspaces: [context.workspace, ...others].slice(0, RECENT_KEPT) })
    this.#setMenu([...new Set([...others, defaultWorkspace()])].filter((folder) => folder !== context.workspace))
    watchRuns(context, this.#window)
    return { context, engine: createEngine(context) }
  }

  /** For damage that shows only once the workspace is open. */
  async #recover(): Promise<void> {
    if (!(await this.#mayPause('Pause and recover'))) return
    const { workspace, close } = this.#open.context
    await close()
    try {
      await recoverAndTell(workspace)
    } finally {
      this.#open = this.#start(await openOrAsk(workspace))
      load(this.#window, '/')
    }
  }

  /** False when the user would rather stay. */
  async #switchTo(folder: string): Promise<boolean> {
    if (resolve(folder) === this.#open.context.workspace) return true
    if (!(await this.#mayPause('Pause and open'))) return false
    await this.#pauseRuns()
    const left = this.#open.context
    this.#open = this.#start(await openOrAsk(folder))
    load(this.#window, '/')
    await left.close()
    return true
  }

  async #chooseWorkspace(): Promise<void> {
    const title = 'Open a workspace, or an empty folder for a new one'
    const [folder] = await choosePaths(this.#window, { title, properties: ['openDirectory', 'createDirectory'] })
    if (!folder) return
    const question = { message: 'This folder is not a workspace', detail: folder, yes: 'Make it one', no: 'Cancel' }
    if (isWorkspace(folder) || readdirSync(folder).length === 0 || (await confirm(this.#window, question)))
      await this.#switchTo(folder)
  }

  async #openPaths(paths: string[]): Promise<void> {
    const [first] = paths
    if (!first) return
    if (paths.length === 1 && isWorkspace(first)) await this.#switchTo(first)
    else goTo(this.#window, await addressFor(this.#open.context, paths))
  }

  async #mayPause(yes: string): Promise<boolean> {
    const { db, runner } = this.#open.context
    const names = runner.runIds.map((id) => findRun(db, id).name)
    if (names.length === 0) return true
    const message = `${names.join(', ')} ${names.length === 1 ? 'is' : 'are'} still running`
    const detail = 'Calls in flight are awaited and finished samples are kept. A paused run can be resumed at any time.'
    return confirm(this.#window, { message, detail, yes, no: 'Keep running' })
  }

  async #askToQuit(): Promise<void> {
    this.#quitting = 'asking'
    if (await this.#mayPause('Pause and quit')) this.quit()
    else this.#quitting = 'no'
  }

  #attempt(work: () => Promise<unknown>): void {
    work().catch((error) => showError(this.#window, 'That cannot be opened', error))
  }

  #setMenu(recent: string[]): void {
    const window = this.#window
    const openInSystem = (path: string): void =>
      void shell.openPath(path).then((failure) => failure && shell.showItemInFolder(path))
    const reopen = async (folder: string): Promise<unknown> => {
      if (!isWorkspace(folder)) throw new Error(`There is no workspace at ${folder} any more.`)
      return this.#switchTo(folder)
    }
    const openFiles = async (): Promise<void> =>
      this.#openPaths(await choosePaths(window, { properties: ['openFile', 'multiSelections'] }))
    setMenu(
      {
        openFiles: () => this.#attempt(openFiles),
        chooseWorkspace: () => this.#attempt(() => this.#chooseWorkspace()),
        openWorkspace: (folder) => this.#attempt(() => reopen(folder)),
        showWorkspace: () => openInSystem(this.#open.context.workspace),
        recoverWorkspace: () =>
          void this.#recover().catch((error) => showError(window, 'Nothing was recovered', error)),
        openManual: () => openInSystem(installedPath('README.md')),
        listKeys: () => window.webContents.send(CHANNELS.listKeys),
      },
      recent.filter(isWorkspace),
    )
  }

  #answerPage(): void {
    const window = this.#window
    const answer = <Inputs extends unknown[]>(channel: string, work: (...inputs: Inputs) => Promise<unknown>): void =>
      window.webContents.ipc.handle(
        channel,
        (_event, ...inputs): Promise<Outcome<unknown>> =>
          work(...(inputs as Inputs)).then(
            (value) => ({ value }),
            (error) => ({ error: messageOf(error) }),
          ),
      )
    answer(CHANNELS.choosePath, async (kind: string) => {
      const [path] = await choosePaths(window, { properties: [kind === 'folder' ? 'openDirectory' : 'openFile'] })
      return path ?? null
    })
    answer(CHANNELS.saveFile, (name: string, bytes: ArrayBuffer) =>
      saveFile(window, this.#open.context.db, name, bytes),
    )
    answer(CHANNELS.openPaths, (paths: string[]) => this.#openPaths(paths))
  }
}
