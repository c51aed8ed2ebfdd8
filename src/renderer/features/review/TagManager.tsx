import { useMutation } from '@tanstack/react-query'
import { Archive, ArchiveRestore, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { NAME_LIMIT, type Tag, type TagChange } from '../../../contract/review.ts'
import { orpc } from '../../api.ts'
import { Button, Dialog, ErrorNotice, IconButton, Menu, MenuItem, Select, Swatch, TextField } from '../../ui/index.ts'
import { useTags } from './use-tagging.ts'
import './review.css'

const COLOURS = [
  ['Gold', '#ddcc77'],
  ['Teal', '#44aa99'],
  ['Purple', '#aa4499'],
  ['Rose', '#cc6677'],
  ['Violet', '#8577e0'],
  ['Blue', '#0072b2'],
  ['Sky', '#56b4e9'],
  ['Green', '#009e73'],
  ['Orange', '#e69f00'],
  ['Grey', '#8a94a3'],
  ['Olive', '#999933'],
  ['Pink', '#cc79a7'],
  ['Vermilion', '#d55e00'],
] as const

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
  const [, colour] = COLOURS.find(([, one]) => !tags.some((tag) => tag.colour === one)) ?? COLOURS[0]
  return (
    <Dialog
      title="Tags"
      onClose={onClose}
      onSubmit={() => create.mutate({ name, scope, colour })}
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
  const [name, setName] = useState(tag.name)
  const update = useMutation(orpc.review.tags.update.mutationOptions({ meta: { showsError: true } }))
  const change = (fields: Omit<TagChange, 'id'>): void => update.mutate({ id: tag.id, ...fields })
  const rename = (): void => (name === tag.name ? update.reset() : change({ name }))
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
          {COLOURS.map(([label, colour]) => (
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
        <TextField
          label={`Name of ${tag.name}`}
          hideLabel
          value={name}
          onChange={setName}
          onBlur={rename}
          onKeyDown={(event) => {
            if (event.key === 'Enter') event.preventDefault()
            else event.continuePropagation()
            if (event.key === 'Enter' || event.key === 'Escape') rename()
          }}
          maxLength={NAME_LIMIT}
          validationBehavior="aria"
          error={update.error?.message}
        />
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
