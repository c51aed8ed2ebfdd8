import type { ReactNode } from 'react'
import type { Segmentation } from '../../../core/sample.ts'
import type { Editing } from '../../viewer/BoxEditor.tsx'
import type { Mark } from '../../viewer/BoxMark.tsx'
import type { StyledMask } from '../../viewer/MaskLayer.tsx'
import type { CameraState } from '../../viewer/use-camera.ts'
import { Viewer } from '../../viewer/Viewer.tsx'
import type { Layers } from './LayerBar.tsx'
import { marksOf } from './marks.ts'
import { pictureUrl } from './picture-url.ts'
import { type Reading, reveal } from './reading.ts'

interface Props {
  reading: Reading
  layers: Layers
  camera: CameraState
  segmentation?: Segmentation | null | undefined
  extraMarks?: readonly Mark[] | undefined
  /** The boxes being edited take the place of the truth. */
  editing?: Editing | undefined
}

export function masksOf(reading: Reading, segmentation: Segmentation | null | undefined): StyledMask[] {
  const predicted = reading.result?.trace?.masks ?? []
  return [
    ...(segmentation ? [{ segmentation, kind: 'truth' as const }] : []),
    ...predicted.map((mask) => ({ segmentation: mask, kind: 'prediction' as const })),
  ]
}

export function ResultViewer({ reading, layers, camera, segmentation, extraMarks = [], editing }: Props): ReactNode {
  const { picture } = reading
  return (
    <Viewer
      src={pictureUrl(picture)}
      size={picture.size}
      alt={picture.name}
      camera={camera}
      marks={[
        ...marksOf(reading, { ...layers, truth: layers.truth && !editing }),
        ...extraMarks.filter(({ kind }) => layers.prediction || kind !== 'other-object'),
      ]}
      masks={layers.mask ? masksOf(reading, segmentation) : []}
      onHover={(detection) => reading.light(detection, 'picture')}
      onPick={(detection) => reveal(reading, detection)}
      editing={editing}
    />
  )
}
