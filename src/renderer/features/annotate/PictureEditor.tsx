import { useMutation, useQuery } from '@tanstack/react-query'
import { Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { LabelledSample } from '../../../contract/annotate.ts'
import type { Picture } from '../../../contract/traces.ts'
import type { PinnedSettings } from '../../../core/agent/settings.ts'
import { FITTED } from '../../../core/geometry/viewport.ts'
import { orpc } from '../../api.ts'
import { Badge, Button, Dialog, useShortcuts } from '../../ui/index.ts'
import { focusBox } from '../../viewer/BoxEditor.tsx'
import { styledBoxes } from '../../viewer/BoxMark.tsx'
import { Viewer } from '../../viewer/Viewer.tsx'
import { pictureUrl } from '../trace/picture-url.ts'
import { LabelPanel, OriginBadge } from './LabelPanel.tsx'
import { type EditorLayout, NewExpression } from './NewExpression.tsx'
import { useLabel } from './use-label.ts'

interface Props {
  picture: Picture & { id: number }
  settings: PinnedSettings
  onSettings(settings: PinnedSettings): void
}

/** One picture of a folder: its expressions, and the one being written or changed. */
export function PictureEditor({ picture, settings, onSettings }: Props): ReactNode {
  const samples = useQuery(orpc.annotate.samples.queryOptions({ input: { imageId: picture.id } })).data ?? []
  const [chosenId, setChosenId] = useState<number | null>(null)
  const chosen = samples.find(({ id }) => id === chosenId)
  const camera = useState(FITTED)

  function write(): void {
    setChosenId(null)
    requestAnimationFrame(() => document.querySelector<HTMLElement>('[name=new-expression]')?.focus())
  }

  useShortcuts('Annotate', [
    { keys: 'e', label: 'Write an expression', run: write },
    { keys: 'b', label: 'Move the box with the arrows', run: focusBox },
  ])

  const others = samples
    .filter((sample) => sample !== chosen)
    .flatMap(({ label }) => styledBoxes(label.truth, 'dropped', label.expression))
  const layout: EditorLayout = (marks, editing, form) => (
    <div className="workbench">
      <div className="workbench-main">
        <Viewer
          src={pictureUrl(picture)}
          size={picture.size}
          alt={picture.name}
          camera={camera}
          marks={[...others, ...marks]}
          editing={editing}
        />
      </div>
      <div className="workbench-side">
        {samples.length > 0 && (
          <section className="written">
            <h2 className="eyebrow">Expressions of this picture</h2>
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
                    <OriginBadge origin={label.origin} />
                  </button>
                </li>
              ))}
            </ul>
          </section>
        )}
        {form}
      </div>
    </div>
  )
  if (chosen) return <Written key={chosen.id} sample={chosen} picture={picture} layout={layout} onDone={write} />
  return <NewExpression picture={picture} settings={settings} onSettings={onSettings} layout={layout} />
}

function Written(props: { sample: LabelledSample; picture: Picture; layout: EditorLayout; onDone(): void }): ReactNode {
  const { sample, picture, layout, onDone } = props
  const labelling = useLabel(sample)
  const [isDeleting, setDeleting] = useState(false)
  const remove = useMutation(orpc.annotate.remove.mutationOptions({ onSettled: () => setDeleting(false) }))
  return layout(
    [],
    labelling.editing,
    <LabelPanel labelling={labelling} size={picture.size}>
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
            <Button
              variant="danger"
              isPending={remove.isPending}
              onPress={() => remove.mutate({ sampleId: sample.id })}
            >
              Delete
            </Button>
          }
        >
          <p className="prose">“{labelling.label.expression}” goes for good, with its box, tags and note.</p>
        </Dialog>
      )}
    </LabelPanel>,
  )
}
