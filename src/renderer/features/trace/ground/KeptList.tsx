import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { Link } from 'wouter'
import { orpc } from '../../../api.ts'
import { Badge, Button, ErrorNotice } from '../../../ui/index.ts'
import { styledBoxes } from '../../../viewer/BoxMark.tsx'
import { Overlay } from '../../../viewer/Overlay.tsx'
import { imageUrl } from '../image-url.ts'
import { ConfidenceBadge } from '../VerdictLine.tsx'
import { groundAddress } from './address.ts'

const PAGE = 24
const THUMBNAIL_SIDE = 480

/** The kept groundings, newest first: all, or those of one image. */
export function KeptList({ title, image }: { title: string; image?: string }): ReactNode {
  const [limit, setLimit] = useState(PAGE)
  const input = { image, limit: limit + 1 }
  const { data = [], error } = useQuery(
    orpc.traces.kept.list.queryOptions({ input, placeholderData: keepPreviousData }),
  )
  if (data.length === 0) return <ErrorNotice error={error} />
  return (
    <section className="stack">
      <h2>{title}</h2>
      <ul className="kept-list">
        {data.slice(0, limit).map((kept) => (
          <li key={kept.id}>
            <Link className="kept-card" href={groundAddress(kept.image, kept.name, kept.id)}>
              <div className="kept-image">
                <Overlay
                  src={imageUrl({ id: kept.image, name: kept.name, isMissing: false, size: kept.size }, THUMBNAIL_SIDE)}
                  size={kept.size}
                  boxes={styledBoxes(kept.prediction, 'prediction')}
                  alt=""
                />
              </div>
              <span className="row">
                <span className="grow truncate">{kept.query}</span>
                {kept.error ? <Badge tone="bad">Failed</Badge> : <ConfidenceBadge confidence={kept.confidence} />}
              </span>
            </Link>
          </li>
        ))}
      </ul>
      {data.length > limit && <Button onPress={() => setLimit(limit + PAGE)}>Show more</Button>}
    </section>
  )
}
