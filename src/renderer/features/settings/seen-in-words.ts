import type { EmbeddedModel } from '../../../contract/models.ts'

export function seenInWords({ seenCoco, seenRefcoco }: EmbeddedModel): string {
  const verbs = { yes: 'has seen', no: 'has not seen', unknown: 'may have seen' }
  if (seenCoco === seenRefcoco) return `${verbs[seenCoco]} COCO ${seenCoco === 'no' ? 'or' : 'and'} RefCOCO`
  return `${verbs[seenCoco]} COCO and ${verbs[seenRefcoco]} RefCOCO`
}
