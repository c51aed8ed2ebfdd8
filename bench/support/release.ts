import { closeSync, mkdirSync, openSync, writeFileSync, writeSync } from 'node:fs'
import { join } from 'node:path'

const WORDS =
  'the a man woman dog left right red blue shirt in on behind near small top front chair pizza second'.split(' ')

/** Writes a release in the original layout, with a protocol 0 pickle. 50,000 refs make a 125 MB instances.json. */
export function writeRelease(folder, refCount) {
  let state = 1
  const below = (limit) => {
    state = (state * 48_271) % 2_147_483_647
    return state % limit
  }
  const coordinate = (limit) => below(limit * 100) / 100
  const fileName = (image) => `COCO_train2014_${String(image).padStart(12, '0')}`
  mkdirSync(folder, { recursive: true })

  const instances = openSync(join(folder, 'instances.json'), 'w')
  const images = Array.from({ length: Math.ceil(refCount * 0.4) }, (_, id) => ({
    id,
    file_name: `${fileName(id)}.jpg`,
    width: 640,
    height: 480,
  }))
  writeSync(instances, `{"images":${JSON.stringify(images)},"categories":[{"id":1,"name":"person"}],"annotations":[`)
  for (let id = 0; id < refCount * 4; id++) {
    // The objects that are referred to are the large ones, with the longer outlines.
    const outline = Array.from({ length: id % 4 === 0 ? 110 : 62 }, () => coordinate(480))
    const bbox = [coordinate(300), coordinate(200), 20 + below(300), 20 + below(250)]
    const annotation = {
      segmentation: [outline],
      area: coordinate(9000),
      iscrowd: 0,
      image_id: Math.floor(id / 10),
      bbox,
      category_id: 1,
      id,
    }
    writeSync(instances, (id > 0 ? ',' : '') + JSON.stringify(annotation))
  }
  writeSync(instances, ']}')
  closeSync(instances)

  let sentId = 0
  const refs = Array.from({ length: refCount }, (_, id) => {
    const sentences = Array.from({ length: id % 6 === 0 ? 2 : 3 }, () => {
      const tokens = Array.from({ length: 2 + below(5) }, () => WORDS[below(WORDS.length)])
      return { tokens, raw: tokens.join(' '), sent_id: sentId++, sent: tokens.join(' ') }
    })
    const image = Math.floor((id * 4) / 10)
    const sent_ids = sentences.map(({ sent_id }) => sent_id)
    const split = id < refCount * 0.08 ? 'val' : 'train'
    return {
      sent_ids,
      file_name: `${fileName(image)}_${id}.jpg`,
      ann_id: id * 4,
      ref_id: id,
      image_id: image,
      split,
      sentences,
      category_id: 1,
    }
  })
  writeFileSync(join(folder, 'refs(unc).p'), pickled(refs))
  return { samples: sentId }
}

/** As Python 2 writes plain data, with a memo entry for each text, list and dictionary. */
function pickled(root) {
  let memo = 0
  const write = (value) => {
    if (typeof value === 'number') return `I${value}\n`
    if (typeof value === 'string') return `V${value}\np${++memo}\n`
    if (Array.isArray(value)) return `(lp${++memo}\n${value.map((item) => `${write(item)}a`).join('')}`
    return `(dp${++memo}\n${Object.entries(value)
      .map(([key, item]) => `${write(key)}${write(item)}s`)
      .join('')}`
  }
  return `${write(root)}.`
}
