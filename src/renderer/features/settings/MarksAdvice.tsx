import { useQuery } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import type { RoleSettings } from '../../../core/config/settings.ts'
import { marks } from '../../../core/methods/marks/index.ts'
import type { Method } from '../../../core/pipeline/method.ts'
import { priceOf } from '../../../core/runs/server-terms.ts'
import { orpc } from '../../api.ts'
import { Button, Notice } from '../../ui/index.ts'

interface Props {
  method: Method
  onAccept(captioner: RoleSettings): void
}

/** Recommends numbered marks once a server has shown that it sees images. */
export function MarksAdvice({ method, onAccept }: Props): ReactNode {
  const server = useQuery(orpc.servers.list.queryOptions()).data?.find(({ seeingModel }) => seeingModel)
  const model = server?.seeingModel
  if (!server || !model || method === marks || !method.stages.includes('filter')) return null
  const { baseUrl, concurrency, name } = server
  const accept = (
    <Button size="small" onPress={() => onAccept({ baseUrl, model, concurrency, ...priceOf(server, model) })}>
      Use it
    </Button>
  )
  return (
    <Notice title="Recommended: numbered marks" action={accept}>
      <span className="small">
        {model} on {name} sees images, so it can pick the box itself, in one call a sample.
      </span>
    </Notice>
  )
}
