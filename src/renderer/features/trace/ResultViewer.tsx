import type { ReactNode } from 'react'
import type { Segmentation } from '../../../core/sample.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import type { Mark } from '../../viewer/BoxMark.tsx'
import type { StyledMask } from '../../viewer/MaskLayer.tsx'
import type { CameraState } from '../../viewer/use-camera.ts'
import { Viewer } from '../../viewer/Viewer.tsx'
import { imageUrl } from './image-url.ts'
import { type Inspection, reveal } from './inspection.ts'
import type { Layers } from './LayerBar.tsx'
import { marksOf } from './marks.ts'

interface Props {
  inspection: Inspection
  layers: Layers
  camera: CameraState
  segmentation?: Segmentation | null | undefined
  extraMarks?: readonly Mark[] | undefined
  /** The boxes being edited take the place of the truth. */
  editing?: Editing | undefined
}

export function masksOf(inspection: Inspection, segmentation: Segmentation | null | undefined): StyledMask[] {
  const predicted = inspection.result?.trace?.masks ?? []
  return [
    ...(segmentation ? [{ segmentation, kind: 'truth' as const }] : []),
    ...predicted.map((mask) => ({ segmentation: mask, kind: 'prediction' as const })),
  ]
}

export function ResultViewer({ inspection, layers, camera, segmentation, extraMarks = [], editing }: Props): ReactNode {
  const { image } = inspection
  return (
    <Viewer
      src={imageUrl(image)}
      size={image.size}
      alt={image.name}
      camera={camera}
      marks={[
        ...marksOf(inspection, { ...layers, truth: layers.truth && !editing }),
        ...extraMarks.filter(({ kind }) => layers.prediction || kind !== 'other-object'),
      ]}
      masks={layers.mask ? masksOf(inspection, segmentation) : []}
      onHover={(detection) => inspection.light(detection, 'image')}
      onPick={(detection) => reveal(inspection, detection)}
      editing={editing}
    />
  )
}
