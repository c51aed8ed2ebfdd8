import type { ReactNode } from 'react'
import astronaut from '../../../../resources/demo/astronaut.jpg'
import coffee from '../../../../resources/demo/coffee.jpg'
import lines from '../../../../resources/demo/samples.jsonl?raw'
import { fromXyxy } from '../../../core/geometry/box.ts'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Overlay } from '../../viewer/Overlay.tsx'

interface DemoSample {
  image: string
  expression: string
  bbox_xyxy: [number, number, number, number]
  width: number
  height: number
}

const SAMPLES: readonly DemoSample[] = lines
  .trim()
  .split('\n')
  .map((line) => JSON.parse(line))

/** Two of the demo's samples with their labels, to show the task before any model has run. */
export function DemoImages(): ReactNode {
  return (
    <div className="demo-images">
      {Object.entries({ 'astronaut.jpg': astronaut, 'coffee.jpg': coffee }).map(([image, src]) => {
        const sample = SAMPLES.find((one) => one.image === image)
        return (
          sample && (
            <figure key={image} style={{ flexGrow: sample.width / sample.height }}>
              <Overlay src={src} size={sample} boxes={styledBoxes([fromXyxy(sample.bbox_xyxy)], 'truth')} />
              <figcaption className="muted small truncate">“{sample.expression}”</figcaption>
            </figure>
          )
        )
      })}
    </div>
  )
}
