import { useMutation } from '@tanstack/react-query'
import { Archive, ArchiveRestore, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  DESCRIPTION_LIMIT,
  NAME_LIMIT,
  nextTagColour,
  TAG_COLOURS,
  type Tag,
  type TagChange,
} from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, IconButton, Menu, MenuItem, Select, Swatch, TextField } from '../../ui/index.ts'
import { useTags } from './use-tagging.ts'
import './review.css'

const SCOPES = [
  { id: 'result', label: 'A prediction', description: 'Belongs to one run' },
  { id: 'sample', label: 'The label', description: 'Shows in every run' },
] as const

const NO_DIGIT = -1
const DIGITS = [...[...'1234567890'].map((label) => ({ id: Number(label), label })), { id: NO_DIGIT, label: 'None' }]

export function TagManager({ onClose }: { onClose(): void }): ReactNode {
  const tags = useTags()
  const [name, setName] = useState('')
  const [scope, setScope] = useState<Tag['scope']>('result')
  const create = useMutation(
    orpc.review.tags.create.mutationOptions({ meta: { showsError: true }, onSuccess: () => setName('') }),
  )
  return (
    <Dialog
      title="Tags"
      size="large"
      onClose={onClose}
      onSubmit={() => create.mutate({ name, scope, colour: nextTagColour(tags) })}
      actions={
        <div className="stack grow">
          <ErrorNotice error={create.error} />
          <div className="row end">
            <TextField label="New tag" className="grow" value={name} onChange={setName} maxLength={NAME_LIMIT} />
            <Select label="About" className="tag-scope" options={SCOPES} value={scope} onChange={setScope} />
            <Button type="submit" variant="primary" icon={Plus}>
              Add
            </Button>
          </div>
        </div>
      }
    >
      <table className="tag-table">
        <thead className="muted small">
          <tr>
            <th colSpan={2}>Colour and name</th>
            <th>When it applies</th>
            <th>About</th>
            <th colSpan={2}>Key</th>
          </tr>
        </thead>
        <tbody>
          {tags.map((tag) => (
            <TagRow key={tag.id} tag={tag} />
          ))}
        </tbody>
      </table>
    </Dialog>
  )
}

function TagRow({ tag }: { tag: Tag }): ReactNode {
  const update = useMutation(orpc.review.tags.update.mutationOptions())
  const change = (fields: Omit<TagChange, 'id'>): void => update.mutate({ id: tag.id, ...fields })
  return (
    <tr>
      <td>
        <Menu
          trigger={
            <Button className="button-square" aria-label={`Colour of ${tag.name}`}>
              <Swatch colour={tag.colour} />
            </Button>
          }
        >
          {Object.entries(TAG_COLOURS).map(([label, colour]) => (
            <MenuItem key={colour} textValue={label} onAction={() => change({ colour })}>
              <span className="row">
                <Swatch colour={colour} />
                {label}
              </span>
            </MenuItem>
          ))}
        </Menu>
      </td>
      <td className="tag-name">
        <TagText tag={tag} field="name" label={`Name of ${tag.name}`} maxLength={NAME_LIMIT} />
      </td>
      <td className="tag-description">
        <TagText tag={tag} field="description" label={`Description of ${tag.name}`} maxLength={DESCRIPTION_LIMIT} />
      </td>
      <td className="muted">{SCOPES.find(({ id }) => id === tag.scope)?.label}</td>
      <td className="tag-digit">
        {tag.archived ? (
          <span className="muted">Archived</span>
        ) : (
          <Select
            label={`Key of ${tag.name}`}
            hideLabel
            options={DIGITS}
            value={tag.digit ?? NO_DIGIT}
            onChange={(digit) => change({ digit: digit === NO_DIGIT ? null : digit })}
          />
        )}
      </td>
      <td>
        <IconButton
          icon={tag.archived ? ArchiveRestore : Archive}
          label={`${tag.archived ? 'Restore' : 'Archive'} ${tag.name}`}
          onPress={() => change({ archived: !tag.archived })}
        />
      </td>
    </tr>
  )
}

/** Saves on Enter, on Esc and on losing the focus. */
function TagText({
  tag,
  field,
  ...rest
}: {
  tag: Tag
  field: 'name' | 'description'
  label: string
  maxLength: number
}): ReactNode {
  const [text, setText] = useState(tag[field])
  const update = useMutation(orpc.review.tags.update.mutationOptions({ meta: { showsError: true } }))
  const save = (): void => (text === tag[field] ? update.reset() : update.mutate({ id: tag.id, [field]: text }))
  return (
    <TextField
      {...rest}
      hideLabel
      value={text}
      onChange={setText}
      onBlur={save}
      onKeyDown={(event) => {
        if (event.key === 'Enter') event.preventDefault()
        else event.continuePropagation()
        if (event.key === 'Enter' || event.key === 'Escape') save()
      }}
      validationBehavior="aria"
      error={update.error?.message}
    />
  )
}
