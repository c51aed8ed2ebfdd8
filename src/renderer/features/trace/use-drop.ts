import { useMutation } from '@tanstack/react-query'
import { useLocation } from 'wouter'
import { MAX_DROPPED_BYTES } from '../../../contract/traces.ts'
import { api } from '../../api.ts'
import { routes } from '../../routes.ts'
import { formatBytes } from '../../ui/index.ts'

/** Hands a file to the engine, and opens the page that grounds it. */
export function useDrop(): { open(file: File): void; isPending: boolean } {
  const [, navigate] = useLocation()
  const { mutate, isPending } = useMutation({
    async mutationFn(file: File) {
      if (file.size > MAX_DROPPED_BYTES) {
        throw new Error(`${file.name} is over the limit of ${formatBytes(MAX_DROPPED_BYTES)} for a picture.`)
      }
      const { id } = await api.traces.drop({ file })
      navigate(`${routes.ground()}?${new URLSearchParams({ picture: String(id), name: file.name })}`)
    },
  })
  return { open: mutate, isPending }
}
