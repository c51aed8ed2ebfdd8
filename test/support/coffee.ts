import { fromXyxy } from '../../src/core/geometry/box.ts'
import { parseSettings } from '../../src/core/methods/schema.ts'
import { installedPath } from '../../src/engine/installation.ts'
import { groundImage } from '../../src/engine/runs/ground-image.ts'

export const COFFEE = installedPath('resources', 'demo', 'coffee.jpg')
export const CUP = fromXyxy([172, 18, 408, 308])

/** On real weights. */
export const groundCup = (context, settings) =>
  groundImage(context, {
    path: COFFEE,
    query: 'cup of espresso',
    settings: parseSettings({ ...settings, device: 'cpu' }),
  }).ended
