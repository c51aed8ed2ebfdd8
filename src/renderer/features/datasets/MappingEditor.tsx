import type { ReactNode } from 'react'
import { BOX_CONVENTIONS, type BoxConvention, CONVENTIONS, isForPoints } from '../../../core/answers/conventions.ts'
import { entriesOf, type Field, type Mapping } from '../../../core/mapping/mapping.ts'
import { partsOf } from '../../../core/mapping/paths.ts'
import { Badge, Button, Checkbox, ComboBox, Select, TextField } from '../../ui/index.ts'
import type { MappingState } from './use-mapping.ts'

const TRUTH_CONVENTIONS = BOX_CONVENTIONS.filter((id) => !isForPoints(id)).map((id) => ({
  id,
  label: CONVENTIONS[id].title,
}))

const LABELS: Mapping = {
  image: 'Image',
  expression: 'Expression',
  id: 'Id',
  text: "Model's reply",
  point: 'Predicted point',
  segmentation: 'Outline',
  width: "Image's width",
  height: "Image's height",
  split: 'Split',
  category: 'Category',
  score: 'Score',
  prompt: 'Prompt',
}
const FURTHER: Field[] = ['segmentation', 'width', 'height', 'split', 'category']

interface Props {
  mapping: MappingState
  /** What the mapping gives, shown between the main fields and the further ones. */
  children: ReactNode
}

/** The file's first rows, and a path for each field. */
export function MappingEditor({ mapping, children }: Props): ReactNode {
  const { kind, description, choice, savedName, change } = mapping
  const { map = {} } = choice
  const isLog = kind === 'predictions'
  const [truth, truthBox] = isLog ? (['truth', 'truthBox'] as const) : (['bbox', 'box'] as const)
  const boxField = (prefix: 'truth' | 'bbox'): Field => (map[`${prefix}_xywh`] ? `${prefix}_xywh` : `${prefix}_xyxy`)
  const labels: Mapping = { ...LABELS, [boxField('bbox')]: 'Predicted box', [boxField(truth)]: 'Ground-truth box' }
  const options = [
    ...new Set([
      ...description.columns.map(({ path }) => path),
      ...Object.values(description.proposal.map ?? {}).filter((path) => path?.includes(',')),
    ]),
  ] as string[]

  const field = (name: Field): ReactNode => (
    <ComboBox
      key={labels[name]}
      label={labels[name] ?? name}
      options={options}
      placeholder="None"
      value={map[name] ?? ''}
      onChange={(path) => path !== (map[name] ?? '') && change({ ...choice, map: { ...map, [name]: path } })}
    />
  )
  const writeTruthAs = (convention: BoxConvention): void => {
    const name: Field = `${truth}_${CONVENTIONS[convention].order.endsWith('wh') ? 'xywh' : 'xyxy'}`
    const { [boxField(truth)]: path, ...others } = map
    change({
      ...choice,
      map: { ...others, [name]: path },
      [truthBox]: /^pixels:xy/.test(convention) ? undefined : convention,
    })
  }

  return (
    <section className="stack mapping" aria-label="Mapping">
      <div className="row">
        <p className="muted small grow">
          {savedName === undefined
            ? 'These fields are a guess from the names and values in the file. Check the boxes below, and change what is wrong.'
            : `The saved mapping “${savedName}” fits this file. Check the boxes below.`}
        </p>
        {savedName !== undefined && (
          <Button size="small" onPress={() => change(description.proposal)}>
            Guess afresh
          </Button>
        )}
      </div>
      <FirstRows mapping={mapping} labels={labels} />
      <div className="mapping-fields">
        {description.lists.length > 1 && (
          <Select
            label="Rows"
            options={description.lists.map((path) => ({ id: `at ${path}`, label: path || 'The top of the file' }))}
            value={`at ${map.rows ?? ''}`}
            onChange={(id) => mapping.chooseRows(id.slice('at '.length))}
          />
        )}
        {(['image', 'expression', boxField(truth)] as const).map(field)}
        <Select
          label="Ground-truth box written as"
          options={TRUTH_CONVENTIONS}
          value={choice[truthBox] ?? (boxField(truth).endsWith('xywh') ? 'pixels:xywh' : 'pixels:xyxy')}
          onChange={writeTruthAs}
        />
        {(isLog ? (['text', boxField('bbox'), 'point', 'id'] as const) : (['id'] as const)).map(field)}
      </div>
      {children}
      <details>
        <summary>More fields</summary>
        <div className="stack">
          <div className="mapping-fields">
            {[...FURTHER, ...(isLog ? (['score', 'prompt'] as const) : [])].map(field)}
          </div>
          <Checkbox
            isSelected={choice.nullIsAbsent ?? false}
            onChange={(nullIsAbsent) => change({ ...choice, nullIsAbsent })}
          >
            A null ground-truth box means that there is no such object
          </Checkbox>
        </div>
      </details>
      <TextField
        label="Save this mapping as"
        description="Optional. It is then offered for the next file of this shape."
        value={mapping.saveAs}
        onChange={mapping.setSaveAs}
      />
    </section>
  )
}

/** The columns that give a field come first, under its name. */
function FirstRows({
  mapping: { description, choice },
  labels,
}: {
  mapping: MappingState
  labels: Mapping
}): ReactNode {
  const given = entriesOf(choice.map ?? {}).filter(([field]) => field !== 'rows')
  const columns = description.columns
    .map((column) => {
      const [field] =
        given.find(([, path]) => partsOf(path).some((part) => `${part}.`.startsWith(`${column.path}.`))) ?? []
      return { ...column, label: field && (labels[field] ?? field) }
    })
    .sort((a, b) => Number(!a.label) - Number(!b.label))
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls, so the keyboard must reach it
    <section className="first-rows" aria-label="The first rows" tabIndex={0}>
      <table className="table small">
        <thead>
          <tr>
            {columns.map(({ path, label }) => (
              <th key={path} scope="col">
                {label && <Badge tone="accent">{label}</Badge>}
                <code title={path}>{path}</code>
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {[...(columns[0]?.values.keys() ?? [])].map((row) => (
            <tr key={row}>
              {columns.map(({ path, values }) => (
                <td key={path} title={values[row]}>
                  {values[row]}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  )
}
