import { useQuery } from '@tanstack/react-query'
import { RotateCcw, Trash2, Undo2, WandSparkles } from 'lucide-react'
import type { ReactNode } from 'react'
import type { LabelMask } from '../../../contract/annotate.ts'
import { SEGMENTER } from '../../../core/config/settings.ts'
import { orpc } from '../../api.ts'
import {
  Badge,
  Button,
  Checkbox,
  ErrorNotice,
  formatBytes,
  IconButton,
  ProgressBar,
  useShortcuts,
} from '../../ui/index.ts'
import { RunningJob } from '../jobs/RunningJob.tsx'
import type { Masking } from './use-masking.ts'

const ORIGINS: Record<NonNullable<LabelMask['origin']>, [name: string, meaning: string]> = {
  'model-proposed': ["SAM's mask", "SAM's mask for the box, unchanged"],
  refined: ['Refined mask', "SAM's mask, refined by clicks"],
  drawn: ['Drawn mask', 'A mask that came from a file'],
}

function MaskBadge({ mask }: { mask: LabelMask | null }): ReactNode {
  if (!mask) return null
  const [name, meaning] = mask.origin ? ORIGINS[mask.origin] : ['Imported mask', "The dataset's own mask"]
  return <Badge title={meaning}>{name}</Badge>
}

interface Props {
  masking: Masking
  /** A new expression's boxes always get a mask, and have steps of undo of their own. */
  isStored?: boolean
  onUndo?: (() => void) | undefined
}

/** The switch for masks, and all that can be done to one without the mouse on the image. */
export function MaskFields({ masking, isStored = false, onUndo }: Props): ReactNode {
  const { isOn, setOn, mask, reading, hasBoxes, remake, remove } = masking
  const sam = useQuery(orpc.models.list.queryOptions()).data?.find(({ id }) => id === SEGMENTER)
  const toDownload = sam && !sam.ready && !reading?.isSuccess ? sam.bytes - sam.bytesPresent : 0
  useShortcuts('Masks', [{ keys: 'Shift+m', label: 'Give boxes a mask, or stop that', run: () => setOn(!isOn) }])
  const hint = isOn
    ? 'Click in the box to add a part, and right-click or Alt-click to take one away.'
    : toDownload > 0 && `By SAM, which downloads ${formatBytes(toDownload)} first.`
  return (
    <section className="label-section" aria-label="Mask">
      <div className="row">
        <Checkbox className="grow" isSelected={isOn} onChange={setOn}>
          Give boxes a mask
        </Checkbox>
        <MaskBadge mask={mask} />
        {onUndo && mask?.origin === 'refined' && (
          <IconButton size="small" icon={Undo2} label="Undo the last click" onPress={onUndo} />
        )}
        {reading?.isSuccess && hasBoxes && !mask && isStored && (
          <Button size="small" icon={WandSparkles} onPress={remake}>
            Make the mask
          </Button>
        )}
        {reading?.isSuccess && mask && mask.origin !== 'model-proposed' && (
          <IconButton size="small" icon={RotateCcw} label="Make the mask anew from the box" onPress={remake} />
        )}
        {isStored && mask?.origin && <IconButton size="small" icon={Trash2} label="Remove the mask" onPress={remove} />}
      </div>
      {reading?.isPending && toDownload > 0 ? (
        <RunningJob kind="download" subject={SEGMENTER} step="SAM is reading the image…" />
      ) : reading?.isPending ? (
        <ProgressBar label="SAM is reading the image. You need not wait." value={null} />
      ) : reading?.isError ? (
        <>
          <ErrorNotice error={reading.error} />
          <div>
            <Button size="small" isPending={reading.isFetching} onPress={() => reading.refetch()}>
              Try again
            </Button>
          </div>
        </>
      ) : (
        hint && <p className="muted small">{hint}</p>
      )}
    </section>
  )
}
