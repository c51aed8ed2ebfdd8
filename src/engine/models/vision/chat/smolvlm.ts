import type { Tensor } from 'onnxruntime-node'
import { InputError } from '../../../../core/errors.ts'
import { square } from '../../../../core/geometry/box.ts'
import type { ChatRequest, ImageView } from '../../../../core/pipeline/ports.ts'
import type { ChatCall, ChatResult, Image, ModelChoice } from '../calls.ts'
import { LANCZOS } from '../pixels/kernels.ts'
import { type Normalisation, toPlanes } from '../pixels/planes.ts'
import { resample } from '../pixels/resample.ts'
import { Views } from '../pixels/views.ts'
import type { Graph, Graphs } from '../runtime/graphs.ts'
import { Memo } from '../runtime/memo.ts'
import { indices } from '../runtime/tensors.ts'
import { Decoder, IMAGE_TOKEN, type Past } from './decoder.ts'
import { logLikelihood, optionScores, pickToken } from './probabilities.ts'
import { loadSmolVlmTokenizer, type TextCodec } from './smolvlm-tokenizer.ts'

const SIDE = 512
const IMAGE_TOKENS = 64
const CONTEXT = 8192
const CENTRED: Normalisation = { mean: [0.5, 0.5, 0.5], deviation: [0.5, 0.5, 0.5] }
const [START, WHOLE_IMAGE, AROUND_IMAGE, END] = [1, 49152, 49189, 49279]

export async function loadSmolVlm(graphs: Graphs, { precision }: ModelChoice): Promise<SmolVlm> {
  const text = await loadSmolVlmTokenizer(graphs.folder)
  const reader = new Decoder(await graphs.bundled('smolvlm-decoder'))
  if (precision !== 'int8') return new SmolVlm(text, await graphs.bundled('smolvlm-vision'), reader, reader)
  // Writing a token waits on memory, which 8 bits relieve. Reading a prompt would gain nothing, and scores would drift.
  const writer = new Decoder(graphs.bundledLater('smolvlm-decoder-int8'))
  return new SmolVlm(text, await graphs.bundled('smolvlm-vision-int8'), reader, writer)
}

export class SmolVlm {
  readonly #text: TextCodec
  readonly #vision: Graph
  readonly #decoder: Decoder
  /** Takes over from the decoder after the prompt. */
  readonly #writer: Decoder
  /** The user's turn, up to the end of its image. */
  readonly #imageOpening: number[]
  readonly #views = new Views()
  // A view's tokens take 150 KB, and its keys and values 4 MB.
  readonly #tokens = new Memo<Tensor>(1024)
  readonly #openings = new Memo<Past>(48)

  constructor(text: TextCodec, vision: Graph, decoder: Decoder, writer: Decoder) {
    this.#text = text
    this.#vision = vision
    this.#decoder = decoder
    this.#writer = writer
    const image = indices(IMAGE_TOKENS).map(() => IMAGE_TOKEN)
    this.#imageOpening = [START, ...text.encode('User:'), AROUND_IMAGE, WHOLE_IMAGE, ...image, AROUND_IMAGE]
  }

  async chat({ image, request }: ChatCall): Promise<ChatResult> {
    const { view, prompt, ending } = request
    let unread = view ? this.#turn(prompt) : [START, ...this.#turn(`User: ${prompt}`)]
    const promptTokens = (view ? this.#imageOpening.length : 0) + unread.length
    requireRoom(promptTokens + request.maxTokens)
    let past = view ? await this.#opening(image, view) : this.#decoder.start
    const written: number[] = []
    while (written.length < request.maxTokens) {
      const step = await (written.length ? this.#writer : this.#decoder).read(past, unread)
      const id = pickToken(step.next, request.temperature, `${request.repeat} ${written.length} ${prompt}`)
      past = step.past
      unread = id === END ? [] : [id]
      if (id === END) break
      written.push(id)
    }
    const text = this.#text.decode(written).trim()
    const completionTokens = written.length
    if (!ending) return { text, promptTokens, completionTokens, truncated: unread.length > 0, notes: [] }

    const leadIn = [...unread, ...this.#text.encode(`${written.length ? '\n' : ' '}${ending.prefix}`)]
    const line = `${ending.prefix} ${await this.#likeliest(past, leadIn, ending)}`
    return {
      text: `${text}\n${line}`.trim(),
      promptTokens,
      completionTokens: completionTokens + this.#text.encode(`\n${line}`).length,
      truncated: false,
      notes: [`The last line was forced: the model's likeliest of ${ending.options.length} valid answers.`],
    }
  }

  /** Gives the log-likelihood of any word as the start of the reply to a question. */
  async scoreAnswer(image: Image, view: ImageView, question: string): Promise<(word: string) => number> {
    const { next } = await this.#decoder.read(await this.#opening(image, view), this.#turn(question))
    return (word) => logLikelihood([next], this.#text.encode(word).slice(0, 1))
  }

  /** The log-likelihood of one word after a text, as the graph that writes replies has it. */
  async scoreWritten(text: string, word: string): Promise<number> {
    const { next } = await this.#writer.read(this.#writer.start, [START, ...this.#text.encode(text)])
    return logLikelihood([next], this.#text.encode(word).slice(0, 1))
  }

  async #likeliest(before: Past, leadIn: number[], { options }: NonNullable<ChatRequest['ending']>): Promise<string> {
    const { past, next } = await this.#decoder.read(before, leadIn)
    const encoded = options.map((option) => this.#text.encode(` ${option}`))
    const branches = encoded.map((ids) => ({ after: past.length, ids, wanted: ids.length }))
    const distributions = (await this.#decoder.explore(past, branches)).map((rows) => [next, ...rows])
    const scores = optionScores(encoded, distributions)
    return options[scores.indexOf(Math.max(...scores))] as string
  }

  /** The rest of the user's turn, and the start of the reply. */
  #turn(text: string): number[] {
    return [...this.#text.encode(text), END, ...this.#text.encode('\nAssistant:')]
  }

  #opening(image: Image, view: ImageView): Promise<Past> {
    const key = `${image.hash} ${JSON.stringify(view)}`
    return this.#openings.get(key, async () => {
      const tokens = await this.#tokens.get(key, () => this.#encodeView(image, view))
      return (await this.#decoder.read(this.#decoder.start, this.#imageOpening, tokens)).past
    })
  }

  async #encodeView(image: Image, view: ImageView): Promise<Tensor> {
    const tile = resample(await this.#views.of(image.path, view), square(SIDE), LANCZOS)
    const { tokens } = await this.#vision({ pixels: toPlanes(tile, CENTRED) })
    return tokens as Tensor
  }
}

function requireRoom(tokens: number): void {
  if (tokens > CONTEXT)
    throw new InputError(`The prompt and its reply need ${tokens} tokens, and SmolVLM's context holds ${CONTEXT}.`)
}
