import { useState } from 'react'
import type { FolderImage } from '../../../contract/annotate.ts'
import { CHAT_ROLES, type PinnedSettings } from '../../../core/config/settings.ts'
import { pinned } from '../../../core/methods/resolve-config.ts'
import { configFrom } from '../../../core/runs/layers.ts'
import { useKept, useKeysAfter, useToast } from '../../ui/index.ts'
import { useEditState, useEdits } from '../edits/Edits.tsx'
import { focusWords } from './ImageEditor.tsx'
import type { Sitting } from './NewExpression.tsx'
import { type Task, useProposalsAhead } from './proposals.ts'
import { labelSlot } from './use-label.ts'

function isFree(settings: PinnedSettings): boolean {
  return !CHAT_ROLES.some((role) => settings[role].baseUrl) && !settings.agent.url && !settings.detector.url
}

/** Work through a folder: what each image waits for, with the next ones' proposals made ahead. */
export function useSitting(
  images: readonly FolderImage[],
  current: number,
  go: (index: number) => void,
): { sitting: Sitting; task: Task | undefined } {
  const [edits, toast, keysAfter] = [useEdits(), useToast(), useKeysAfter()]
  useEditState()
  const [keptSettings, onSettings] = useKept<PinnedSettings>('annotating settings')
  const settings = keptSettings ?? pinned(configFrom({ isForOwnImage: true }).settings)
  const [chosenCarry, onCarriesWords] = useKept<boolean>('carries words')
  const carriesWords = chosenCarry ?? isFree(settings)
  const [words, onWords] = useState('')

  /** An edit that is still on its way counts as made. */
  function tasksOf({ id, unlabelled, expressions }: FolderImage, carried = words): Task[] {
    const open = unlabelled.filter((sample) => !edits.unsaved(labelSlot(sample.id)))
    if (open.length > 0) return open.map((sample) => ({ words: sample.expression, sampleId: sample.id }))
    const isDone =
      expressions > 0 ||
      edits.state().unsaved.some(({ action }) => action.kind === 'add' && action.sample.imageId === id)
    return carriesWords && carried && !isDone ? [{ words: carried }] : []
  }
  useProposalsAhead(images.slice(current), (image) => tasksOf(image), settings)

  const [image, following] = [images[current], images[current + 1]]
  function next(accepted: string): void {
    const stays = image !== undefined && tasksOf(image).length > 0
    if (!stays) go(current + 1)
    if (!stays && !following) toast('That was the last image.')
    else if (stays || (following && tasksOf(following, accepted).length > 0))
      (document.activeElement as HTMLElement | null)?.blur()
    else keysAfter(focusWords())
  }

  return {
    sitting: { settings, onSettings, carriesWords, onCarriesWords, onWords, next },
    task: image && tasksOf(image)[0],
  }
}
