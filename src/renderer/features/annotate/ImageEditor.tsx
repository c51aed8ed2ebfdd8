import { useQuery } from '@tanstack/react-query'
import { Blend, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { FolderImage, Label, LabelledSample } from '../../../contract/annotate.ts'
import type { Image } from '../../../contract/traces.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { orpc } from '../../api.ts'
import { Badge, Button, Dialog, focusSoon, useShortcuts } from '../../ui/index.ts'
import { focusBox } from '../../viewer/BoxEditor.tsx'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Viewer } from '../../viewer/Viewer.tsx'
import { ImageNotice } from '../datasets/ImageNotice.tsx'
import { EDITABLE, useEditState, useEdits } from '../edits/Edits.tsx'
import { imageUrl } from '../trace/image-url.ts'
import { LabelPanel, OriginBadge } from './LabelPanel.tsx'
import { type EditorLayout, NewExpression, type Sitting } from './NewExpression.tsx'
import type { Task } from './proposals.ts'
import { useLabel } from './use-label.ts'

interface Props {
  image: FolderImage
  datasetId: number
  task: Task | undefined
  sitting: Sitting
}

export function focusWords(): Promise<void> {
  return focusSoon('[name=new-expression]')
}

/** One image of a folder: its expressions, and the one being written or changed. */
export function ImageEditor({ image, datasetId, task, sitting }: Props): ReactNode {
  const stored = useQuery(orpc.annotate.samples.queryOptions({ input: { imageId: image.id }, ...EDITABLE })).data ?? []
  const samples = stored.filter(({ id }) => id !== task?.sampleId)
  const unsaved = useEditState().unsaved.flatMap(({ action, state }) =>
    action.kind === 'add' &&
    action.sample.imageId === image.id &&
    !stored.some(({ sourceId }) => sourceId === action.sample.sourceId)
      ? [{ ...action.sample, state }]
      : [],
  )
  const [chosenId, setChosenId] = useState<number | null>(null)
  const chosen = samples.find(({ id }) => id === chosenId)
  const camera = useState(FITTED)

  function write(): Promise<void> {
    setChosenId(null)
    return focusWords()
  }

  useShortcuts('Annotate', [
    { keys: 'e', label: 'Write an expression', run: write },
    { keys: 'b', label: 'Move the box with the arrows', run: focusBox },
  ])

  const others = samples
    .filter((sample) => sample !== chosen)
    .map(({ label }): Pick<Label, 'truth' | 'expression'> => label)
    .concat(unsaved)
    .flatMap((label) => styledBoxes(label.truth, 'source', label.expression))
  const layout: EditorLayout = (marks, editing, form) => (
    <div className="workbench">
      <div className="workbench-main">
        <ImageNotice image={image} datasetId={datasetId} canScale={stored.every(({ label }) => label.origin)} />
        <Viewer
          src={imageUrl(image)}
          size={image.size}
          alt={image.name}
          camera={camera}
          marks={[...others, ...marks]}
          editing={editing}
        />
      </div>
      <div className="workbench-side">
        {samples.length + unsaved.length > 0 && (
          <section className="written">
            <h2 className="eyebrow">Expressions of this image</h2>
            <ul className="plain-list">
              {samples.map(({ id, label }) => (
                <li key={id}>
                  <button
                    type="button"
                    className="related-row"
                    aria-current={id === chosenId}
                    onClick={() => setChosenId(id === chosenId ? null : id)}
                  >
                    <span className="grow">{label.expression}</span>
                    {label.excluded && <Badge tone="warning">Excluded</Badge>}
                    {label.mask && <Blend className="muted" role="img" aria-label="Has a mask" />}
                    <OriginBadge origin={label.origin} />
                  </button>
                </li>
              ))}
              {unsaved.map(({ sourceId, expression, state }) => (
                <li key={sourceId} className="related-row">
                  <span className="grow">{expression}</span>
                  <Badge tone={state === 'failed' ? 'bad' : 'neutral'}>
                    {state === 'failed' ? 'Not saved' : 'Saving…'}
                  </Badge>
                </li>
              ))}
            </ul>
          </section>
        )}
        {form}
      </div>
    </div>
  )
  if (chosen) return <Written key={chosen.id} sample={chosen} image={image} layout={layout} onDone={write} />
  return <NewExpression key={task?.sampleId} image={image} task={task} sitting={sitting} layout={layout} />
}

function Written(props: { sample: LabelledSample; image: Image; layout: EditorLayout; onDone(): void }): ReactNode {
  const { sample, image, layout, onDone } = props
  const labelling = useLabel(sample, image)
  const [isDeleting, setDeleting] = useState(false)
  const edits = useEdits()
  const remove = (): void => {
    edits.save({
      action: { kind: 'remove', sampleId: sample.id },
      label: `Deleted “${labelling.label.expression}”`,
      announces: true,
    })
    onDone()
  }
  return layout(
    [],
    labelling.editing,
    <LabelPanel labelling={labelling} size={image.size}>
      <div className="row">
        <Button icon={Plus} onPress={onDone} autoFocus>
          New expression
        </Button>
        <Button icon={Trash2} variant="quiet" onPress={() => setDeleting(true)}>
          Delete…
        </Button>
      </div>
      {isDeleting && (
        <Dialog
          title="Delete this expression?"
          size="small"
          onClose={() => setDeleting(false)}
          actions={
            <Button variant="danger" onPress={remove}>
              Delete
            </Button>
          }
        >
          <p className="prose">
            “{labelling.label.expression}” goes. Undo brings back its words, its box and its mask, but not its tags and
            notes.
          </p>
        </Dialog>
      )}
    </LabelPanel>,
  )
}
