import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import sharp from 'sharp'
import { seededRandom, seededShuffle } from '../../src/core/random.ts'

const [WIDTH, HEIGHT] = [180, 120]
const COLOURS = { green: [0, 200, 0], yellow: [240, 240, 0], purple: [170, 0, 220] }
const NAMES = Object.keys(COLOURS)

/** A dataset of three blocks in a row. Half of its expressions name two blocks, and mean the first. */
export async function writeBlocks(folder, images = 12) {
  mkdirSync(folder, { recursive: true })
  const random = seededRandom(1)
  const rows = []
  for (let number = 0; number < images; number++) {
    const image = `blocks-${number}.png`
    const blocks = seededShuffle(NAMES, number).map((colour, place) => {
      const [top, height] = [24 + Math.floor(random() * 12), 50 + Math.floor(random() * 16)]
      return { colour, box: [place * 60 + 10, top, place * 60 + 50, top + height] }
    })
    const shapes = blocks.map(
      ({ colour, box: [x1, y1, x2, y2] }) =>
        `<rect x="${x1}" y="${y1}" width="${x2 - x1}" height="${y2 - y1}" fill="rgb(${COLOURS[colour]})"/>`,
    )
    const svg = `<svg width="${WIDTH}" height="${HEIGHT}"><rect width="100%" height="100%" fill="#222"/>${shapes.join('')}</svg>`
    await sharp(Buffer.from(svg)).png().toFile(join(folder, image))
    const [left, middle, right] = blocks
    const said = [
      ['left block', left],
      ['block on the right', right],
      [`${middle.colour} block beside ${left.colour}`, middle],
      [`${right.colour} block beside ${middle.colour}`, right],
    ]
    rows.push(
      ...said.map(([expression, { box }], at) => ({ id: `${number}-${at}`, image, expression, bbox_xyxy: box })),
    )
  }
  writeFileSync(join(folder, 'samples.jsonl'), rows.map((row) => JSON.stringify(row)).join('\n'))
  return rows
}

/** From left to right. `image` is a file's bytes or path. */
async function blocksIn(image) {
  const { data, info } = await sharp(image).removeAlpha().raw().toBuffer({ resolveWithObject: true })
  const found = NAMES.map((colour) => {
    const [r, g, b] = COLOURS[colour]
    const box = [Infinity, Infinity, 0, 0]
    for (let at = 0; at < data.length; at += 3) {
      if (Math.abs(data[at] - r) + Math.abs(data[at + 1] - g) + Math.abs(data[at + 2] - b) > 60) continue
      const [x, y] = [(at / 3) % info.width, Math.floor(at / 3 / info.width)]
      Object.assign(box, [Math.min(box[0], x), Math.min(box[1], y), Math.max(box[2], x + 1), Math.max(box[3], y + 1)])
    }
    return { colour, box }
  })
  return found.filter(({ box }) => box[2] > 0).sort((a, b) => a.box[0] - b.box[0])
}

/** A typo leaves a word's first letter, and no other word of these expressions starts as the telling ones do. */
const wordsIn = (query) =>
  query.split(' ').flatMap((word) => [...NAMES, 'left', 'right'].find((known) => known[0] === word[0]) ?? [])

function pick(blocks, [word]) {
  if (word === 'left' || word === 'right') return blocks.at(word === 'left' ? 0 : -1)
  return word ? blocks.find(({ colour }) => colour === word) : blocks[0]
}

const row = (block) => ({ bbox_xyxy: block?.box ?? [] })
const heightOf = ({ box }) => box[3] - box[1]

/** Each takes the image, the expression and the image's size, and gives a prediction's row. */
export const MODELS = {
  sound: async (image, query) => row(pick(await blocksIn(image), wordsIn(query))),
  deaf: async (image) =>
    row((await blocksIn(image)).sort((a, b) => heightOf(b) - heightOf(a) || a.colour.localeCompare(b.colour))[0]),
  bag: async (image, query) => row(pick(await blocksIn(image), wordsIn(query).sort())),
  blind(_image, query, { width, height }) {
    const place = { left: 0, right: 2 }[wordsIn(query)[0]] ?? 1
    return { bbox_xyxy: [(place + 0.17) * (width / 3), 0.25 * height, (place + 0.83) * (width / 3), 0.73 * height] }
  },
}

/** For `startAgent`. */
export const served = (model) => (task) => model(Buffer.from(task.image.split(',')[1], 'base64'), task.query, task)
