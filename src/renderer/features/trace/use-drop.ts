import { useMutation } from '@tanstack/react-query'
import { useLocation } from 'wouter'
import { MAX_DROPPED_BYTES } from '../../../contract/traces.ts'
import { api } from '../../api.ts'
import { formatBytes } from '../../ui/index.ts'
import { groundAddress } from './ground/address.ts'

const DATA_FILE = /\.(groundscope|jsonl?|csv|tsv|xlsx|xml|parquet|pth?|p|pkl)$/i

/** Opens the page that takes these files. Only the desktop app learns their paths, which all but an image need. */
export function useDrop(): { open(files: File[]): void; isPending: boolean } {
  const [, navigate] = useLocation()
  const { mutate, isPending } = useMutation({
    async mutationFn(files: File[]) {
      const [file] = files
      if (!file) return
      // A pasted image has no path.
      const isOneImage = files.length === 1 && file.type.startsWith('image/')
      if (window.groundscope && !isOneImage) return window.groundscope.openDropped(files)
      if (DATA_FILE.test(file.name))
        throw new Error(`A browser does not say where ${file.name} is. Give its path on the Datasets page.`)
      if (file.size > MAX_DROPPED_BYTES) {
        throw new Error(`${file.name} is over the limit of ${formatBytes(MAX_DROPPED_BYTES)} for an image.`)
      }
      const { id } = await api.traces.drop({ file })
      navigate(groundAddress(id, file.name))
    },
  })
  return { open: mutate, isPending }
}
