import sharp, { type Metadata, type Sharp } from 'sharp'

const WITH_A_FIXED_WHITE = ['uchar', 'char', 'ushort', 'short']

/**
 * Floating-point and 32-bit images do not say which level is white. Levels within 0 to 1 are taken as that range,
 * and any others are stretched from the darkest to the brightest.
 */
export async function withByteLevels(image: Sharp, { depth, space }: Metadata): Promise<Sharp> {
  if (WITH_A_FIXED_WHITE.includes(depth)) return image
  const raw = image.clone().removeAlpha().pipelineColourspace(space).toColourspace(space).raw({ depth: 'float' })
  const { data, info } = await raw.toBuffer({ resolveWithObject: true })
  const levels = new Float32Array(data.buffer, data.byteOffset, data.length / 4)
  let [black, white, sum] = [0, 1, 0]
  for (const level of levels) {
    if (!Number.isFinite(level)) continue
    black = Math.min(black, level)
    white = Math.max(white, level)
    sum += Math.abs(level)
  }
  // This is linear light, whose highlights may pass 1, and sharp converts it.
  if (space === 'scrgb' && black > -0.5 && sum <= levels.length) return image
  const bytes = new Uint8ClampedArray(levels.map((level) => ((level - black) / (white - black)) * 255))
  return sharp(bytes, { raw: { width: info.width, height: info.height, channels: info.channels } })
}
