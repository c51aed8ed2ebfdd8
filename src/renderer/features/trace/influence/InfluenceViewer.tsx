import type { ReactNode } from 'react'
import type { Box } from '../../../../core/geometry/box.ts'
import { EFFECTS } from '../../../../core/influence/effect.ts'
import { formatPercent } from '../../../ui/index.ts'
import { type Mark, styledBoxes } from '../../../viewer/BoxMark.tsx'
import type { CameraState } from '../../../viewer/use-camera.ts'
import { Viewer } from '../../../viewer/Viewer.tsx'
import { imageUrl } from '../image-url.ts'
import type { Inspection } from '../inspection.ts'
import type { Layers } from '../LayerBar.tsx'
import type { Influence, Variant } from './use-influence.ts'

interface Props {
  inspection: Inspection
  influence: Influence
  layers: Layers
  camera: CameraState
}

/** The hottest part still shows what it covers. */
const DEEPEST = 65
const COVERED = '#808080'

/** The heat map, or the answer to the one change that is pointed at. */
export function InfluenceViewer({ inspection, influence, layers, camera }: Props): ReactNode {
  const { words, parts, pointed, point, size } = influence
  const { image, truth, result } = inspection
  const study = pointed ? (pointed.cover ? parts : words) : parts.baseline ? parts : words

  function partMark(variant: Variant, id: number): Mark {
    const { effect } = variant
    const mark = { id, box: variant.cover as Box, kind: 'part' as const }
    if (pointed) return { ...mark, fill: variant === pointed ? COVERED : undefined }
    const share = effect?.kind === 'same' ? 0 : (effect?.change ?? 0)
    const fill = effect ? `color-mix(in srgb, var(--heat) ${DEEPEST * share}%, transparent)` : '#00000080'
    return {
      ...mark,
      fill,
      label: effect?.kind === 'failed' ? 'Failed' : share ? formatPercent(share, 0) : undefined,
    }
  }

  const changed = pointed?.cover ? 'With that part covered' : `Without “${pointed?.name}”`
  const marks = [
    ...(study === parts ? parts.variants.map(partMark) : []),
    ...styledBoxes(layers.truth ? truth : [], 'truth', 'Ground truth'),
    ...styledBoxes(layers.prediction ? (study.baseline ?? result)?.prediction : [], 'prediction', 'Prediction'),
    ...styledBoxes(pointed?.reply?.prediction, 'alternative', changed),
  ]
  if (pointed?.cover && pointed.effect && !pointed.reply?.prediction.length)
    Object.assign(marks[parts.variants.indexOf(pointed)] ?? {}, { label: EFFECTS[pointed.effect.kind] })
  return (
    <Viewer
      src={imageUrl(image)}
      size={size}
      alt={image.name}
      camera={camera}
      marks={marks}
      onHover={(id) => point(id === null ? undefined : parts.variants[id])}
    />
  )
}
