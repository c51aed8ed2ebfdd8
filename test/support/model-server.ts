import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

/** Two cups side by side in a 600 x 400 image, with boxes that the filter drops in each way. Candidate 0 is the left cup. */
export const DETECTIONS = [
  { bbox_xyxy: [20, 40, 280, 360], score: 0.9 },
  { bbox_xyxy: [340, 80, 580, 340], score: 0.8 },
  { bbox_xyxy: [30, 50, 280, 360], score: 0.5 },
  { bbox_xyxy: [290, 10, 320, 40], score: 0.4 },
  { bbox_xyxy: [0, 0, 600, 400], score: 0.03 },
]

/** Which stage a default prompt belongs to. */
export function stageOf(prompt) {
  const marks = {
    caption: /^Describe this image/,
    concepts: /^An object detector/,
    describe: /^A red outline/,
    merge: /^Here are several/,
    select: /^You are choosing|^Objects in the picture/,
    judge: /^You are deciding/,
    oracle: /^Caption of an image/,
    direct: /^Find "/,
  }
  return Object.keys(marks).find((stage) => marks[stage].test(prompt))
}

/** The model "contrary" picks the cup that the others do not. */
export function scriptedReply({ stage, prompt, model }) {
  const query = [...prompt.matchAll(/^Query: (.*)$/gm)].at(-1)?.[1] ?? ''
  const number = Number(/right/.test(query) !== (model === 'contrary'))
  return {
    caption: 'Two cups stand on a table.',
    concepts: 'cup, mug',
    describe: `A cup at ${/\[[\d., ]+\]/.exec(prompt)?.[0]}.`,
    merge: 'A cup, by all accounts.',
    select: /nothing/.test(query)
      ? 'Reasoning Step 1: No candidate fits.\nAnswer: none'
      : `Reasoning Step 1: Candidate 0 is on the left and candidate 1 on the right.\nReasoning Step 2: The query fits candidate ${number}.\nAnswer: ${number}`,
    judge: `Reasoning Step 1: Compared.\nAnswer: ${prompt.includes(`Candidate ${number}:`) ? 'yes' : 'no'}`,
    oracle: 'The cup that was asked for.',
    direct: '[33, 100, 467, 900]',
  }[stage]
}

export function completion(content, { finish = 'stop', promptTokens = 1000, ...message } = {}) {
  return {
    model: 'scripted',
    choices: [{ message: { role: 'assistant', content, ...message }, finish_reason: finish }],
    usage: { prompt_tokens: promptTokens, completion_tokens: 10 },
  }
}

/** An `intercept` that sends this status and body. */
export const answer =
  (status, body, headers = {}) =>
  (_call, response) => {
    response.writeHead(status, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body))
    return true
  }

/**
 * A chat server and detector on loopback. `server.intercept(call, response)` may return a text or a JSON body to send
 * in place of the script, or `true` after taking the response over. Requests for its lists of models are kept apart, in
 * `listings`, and `server.list` intercepts those.
 */
export async function startModelServer({ port = 0 } = {}) {
  const http = createServer(async (request, response) => {
    const body = request.method === 'POST' ? await json(request).catch(() => ({})) : {}
    const content = body.messages?.at(-1).content ?? ''
    const prompt = typeof content === 'string' ? content : content.find((part) => part.type === 'text').text
    const stage = { '/detect': 'detect', '/v1/models': 'models', '/api/tags': 'tags' }[request.url] ?? stageOf(prompt)
    const call = { stage, prompt, model: body.model, body, headers: request.headers, image: content[0]?.image_url?.url }
    const isListing = request.method === 'GET'
    server[isListing ? 'listings' : 'calls'].push(call)
    let reply = await server[isListing ? 'list' : 'intercept']?.(call, response)
    if (reply === true) return
    if (stage === 'detect')
      reply ??= { detections: DETECTIONS.map((found) => ({ ...found, concept: body.concepts[0] })) }
    if (stage === 'models') reply ??= { object: 'list', data: [{ id: 'scripted' }, { id: 'contrary' }] }
    reply ??= scriptedReply(call) ?? 'OK'
    response.writeHead(200, { 'content-type': 'application/json' })
    response.end(JSON.stringify(typeof reply === 'string' ? completion(reply) : reply))
  })
  await once(http.listen(port, '127.0.0.1'), 'listening')
  const origin = `http://127.0.0.1:${http.address().port}`
  const role = { baseUrl: `${origin}/v1`, model: 'scripted' }
  const server = {
    baseUrl: role.baseUrl,
    /** Runs the paper's method wholly on this server. */
    config: { detector: { url: `${origin}/detect` }, captioner: role, reasoner: role },
    calls: [],
    listings: [],
    intercept: undefined,
    list: undefined,
    count: (stage) => server.calls.filter((call) => call.stage === stage).length,
    close: () => http.close().closeAllConnections(),
  }
  return server
}
