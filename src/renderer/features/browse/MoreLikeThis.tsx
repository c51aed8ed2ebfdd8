import { ScanSearch } from 'lucide-react'
import type { ReactNode } from 'react'
import type { SampleFilter } from '../../../contract/filter.ts'
import { routes } from '../../routes.ts'
import { LinkButton } from '../../ui/index.ts'

/** The grid with the same filter, ranked by how much each sample looks like this one. */
export function MoreLikeThis({ sampleId, filter }: { sampleId: number; filter: SampleFilter }): ReactNode {
  const { sort, looks, image, ids, ...kept } = filter
  return (
    <LinkButton icon={ScanSearch} href={routes.browse({ ...kept, like: sampleId })}>
      More like this
    </LinkButton>
  )
}
