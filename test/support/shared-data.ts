import { existsSync } from 'node:fs'
import { join } from 'node:path'

const folder = process.env.GROUNDSCOPE_TEST_DATA ?? join(import.meta.dirname, '../../../shared/data')

/** Real RefCOCO files, which are not ours to commit. */
export const sharedData = (...parts) => join(folder, ...parts)

export const hasSharedData = existsSync(sharedData('sample'))

if (!hasSharedData)
  console.warn(`Skipping tests on real RefCOCO data: ${folder} is absent (set GROUNDSCOPE_TEST_DATA).`)
