import { implement, type Router } from '@orpc/server'
import { serversContract } from '../../contract/servers.ts'
import { deleteServer, findServer, listServers, saveServer } from '../models/servers/saved-servers.ts'
import { testServer } from '../models/servers/test-server.ts'
import type { EngineContext } from './context.ts'

export function serversRouter(context: EngineContext): Router<typeof serversContract, object> {
  const os = implement(serversContract)
  return {
    list: os.list.handler(() => listServers(context)),
    save: os.save.handler(async ({ input }) => ({ id: await saveServer(context, input, input.id) })),
    delete: os.delete.handler(({ input }) => deleteServer(context, input.id)),
    test: os.test.handler(({ input }) => testServer(context, findServer(context, input.id), input)),
  }
}
