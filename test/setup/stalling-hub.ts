import { once } from 'node:events'
import { createServer } from 'node:http'

export const PIECE = 3_000_000

/** Stands in for the Hub. It sends one piece of any file and then stalls, or answers with `hub.status`. */
export async function startStallingHub() {
  const http = createServer(({ url, headers }, response) => {
    hub.requests.push({ url, range: headers.range })
    if (hub.status) response.writeHead(hub.status).end()
    else response.writeHead(headers.range ? 206 : 200).write(Buffer.alloc(PIECE))
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const hub = {
    url: `http://127.0.0.1:${http.address().port}`,
    requests: [],
    status: undefined,
    close: () => http.close().closeAllConnections(),
  }
  return hub
}
