import { type Benchmark, FETCHABLE } from '../../../contract/data-formats.ts'
import type { FetchPlan } from '../../../contract/datasets.ts'
import { InputError } from '../../../core/errors.ts'
import { OFFICIAL_COUNTS } from '../../../core/scoring/official-splits.ts'
import { plainPart } from '../splits.ts'

const ANNOTATIONS_URL =
  'https://raw.githubusercontent.com/Vision-CAIR/MiniGPT-4/d94738a7626ec43eba6c2cddf3cd2043f1a9689a/eval_scripts/eval_data'
/** COCO publishes its images under plain HTTP. */
const IMAGES_URL = 'http://images.cocodataset.org/train2014'
/** The mean of 94 of them. */
const BYTES_PER_IMAGE = 172_000

// biome-ignore format: one file to a line
const FILES: Record<string, { bytes: number; sha256: string }> = {
  'refcoco+_testA': { bytes: 827368, sha256: 'e05867fc4f786e03b0e86638e805e2a96629c8e0ae92ecce6644df26ce601112' },
  'refcoco+_testB': { bytes: 720784, sha256: 'b284e208d8333c754f76fa433c04876beaa7098da330af75e3572b6d488957a9' },
  'refcoco+_val': { bytes: 1571796, sha256: '0de14cf1685ab72f1eb8678affa07a4e3d46ed7a01f1d02f036bf77193c77e5b' },
  refcoco_testA: { bytes: 1427650, sha256: '5c4eeda67e979b10a5f8de7d13f800ad92b6639051d0dc8c6329dea06e564471' },
  refcoco_testB: { bytes: 1295440, sha256: 'dcf893fcee5bffe1e8b664e83802d1b8f5e940e3dc2dd9a557b143bdd93e7551' },
  refcoco_val: { bytes: 1575662, sha256: '385ceafb946e9401e01fd1a4e28b2bd177563c920110fdd9a5c391ee196a3710' },
  refcocog_test: { bytes: 1666838, sha256: '5af7fe7697c88db1943d027e602a404e9ff6a93df1bf1a6a6a8964b287d83601' },
  refcocog_val: { bytes: 850887, sha256: 'a39eb2e6286a7c8a27905a7e0b27973247fdb5c736fbc4b1537403ad7e640fc9' },
}

const IMAGE_TERMS =
  "Images: COCO does not own them. Each keeps its photographer's licence and Flickr's terms of use, and you are responsible for your use of them (https://cocodataset.org/#termsofuse)."
const BOX_TERMS = 'Boxes: COCO Consortium (Lin et al. 2014), CC BY 4.0.'
const UNC_TERMS =
  'Expressions: Kazemzadeh et al. 2014 and Yu et al. 2016, under the terms of https://github.com/lichengunc/refer.'
const GOOGLE_TERMS = 'Expressions: Google (Mao et al. 2016), CC BY 4.0.'

export interface FetchChoice {
  benchmark: Benchmark
  /** Every evaluation split when empty. */
  splits: string[]
  /** The first samples of each split. */
  limit?: number | undefined
}

export interface AnnotationFile {
  split: string
  bytes: number
  sha256: string
}

export function annotationFiles({ benchmark, splits }: FetchChoice): AnnotationFile[] {
  const parts =
    splits.length > 0 ? new Set(splits.map((split) => split.replace(`${benchmark}_`, ''))) : FETCHABLE[benchmark]
  return [...parts].map((part) => {
    const split = `${benchmark}_${plainPart(part.toLowerCase())}`
    const file = FILES[split]
    if (!file)
      throw new InputError(
        `${benchmark} has no split "${part}" to fetch. Choose from ${FETCHABLE[benchmark].join(', ')}.`,
      )
    return { split, ...file }
  })
}

/** What a fetch would download, told without any request. The environment can name mirrors. */
export function planFetch(choice: FetchChoice): FetchPlan {
  const files = annotationFiles(choice)
  const sum = (count: (file: AnnotationFile) => number): number => files.reduce((total, file) => total + count(file), 0)
  const limited = (kind: 'expressions' | 'images'): number =>
    sum(({ split }) => Math.min(OFFICIAL_COUNTS.get(split)?.[kind] ?? 0, choice.limit ?? Number.POSITIVE_INFINITY))
  return {
    splits: files.map(({ split }) => split),
    samples: limited('expressions'),
    maxImages: limited('images'),
    estimatedBytes: sum(({ bytes }) => bytes) + limited('images') * BYTES_PER_IMAGE,
    annotationsUrl: (process.env.GROUNDSCOPE_ANNOTATIONS_URL || ANNOTATIONS_URL).replace(/\/+$/, ''),
    imagesUrl: (process.env.GROUNDSCOPE_IMAGES_URL || IMAGES_URL).replace(/\/+$/, ''),
    licences: [choice.benchmark === 'refcocog' ? GOOGLE_TERMS : UNC_TERMS, BOX_TERMS, IMAGE_TERMS],
  }
}
