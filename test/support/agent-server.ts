import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** A user's agent on loopback. Its `answer` can be changed, as a user changes their function. */
export async function startAgent(answer) {
  const http = createServer(async (request, response) => {
    const task = await json(request)
    server.requests.push(task)
    response.end(JSON.stringify(await server.answer(task, response)))
  })
  await once(http.listen(0, '127.0.0.1'), 'listening')
  const server = {
    answer,
    requests: [],
    agent: { url: `http://127.0.0.1:${http.address().port}` },
    close: () => http.close().closeAllConnections(),
  }
  return server
}
