import type { Size } from '../../../../core/geometry/box.ts'
import type { Image } from '../calls.ts'
import type { Pixels } from '../pixels/decode.ts'
import { pixelsFor } from '../pixels/views.ts'
import type { Parts } from '../runtime/cut.ts'
import { Memo } from '../runtime/memo.ts'
import type { Tensors } from '../runtime/tensors.ts'
import type { Detector, Scored } from './detector.ts'

interface Adapter {
  imageInputs(image: Pixels): Tensors
  textInputs(phrase: string): Tensors
  read(outputs: Tensors, image: Size, phrase: string): Scored
}

/** A detector from an export that is asked about one phrase at a time. Nothing is computed twice while it is cached. */
export function detectorByPhrase(parts: Parts, adapter: Adapter): Detector {
  // An image takes from 8 MB (OWLv2) to tens of MB (Grounding DINO).
  const images = new Memo<{ size: Size; tensors: Tensors }>(8)
  const texts = new Memo<Tensors>(5000)
  const answers = new Memo<Scored>(256)

  async function encodeImage(source: Image): Promise<{ size: Size; tensors: Tensors }> {
    const image = await pixelsFor(source)
    const size = { width: image.width, height: image.height }
    return { size, tensors: await parts.image(adapter.imageInputs(image)) }
  }

  return async (source, phrases) => {
    const scored: Scored[] = []
    for (const phrase of phrases) {
      const answer = answers.get(`${source.hash} ${phrase}`, async () => {
        const image = await images.get(source.hash, () => encodeImage(source))
        const text = await texts.get(phrase, () => parts.text(adapter.textInputs(phrase)))
        return adapter.read(await parts.join({ ...image.tensors, ...text }), image.size, phrase)
      })
      scored.push(await answer)
    }
    return scored
  }
}
