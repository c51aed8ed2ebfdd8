import { type UseMutationResult, useMutation } from '@tanstack/react-query'
import { type Restored, restoredInWords, type Trashed } from '../../../contract/workspace.ts'
import { orpc } from '../../api.ts'
import { useToast } from '../../ui/index.ts'

export function useRestore(): UseMutationResult<Restored, Error, Trashed> {
  const toast = useToast()
  return useMutation(orpc.workspace.restore.mutationOptions({ onSuccess: (item) => toast(restoredInWords(item)) }))
}
