import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { orpc } from '../api.ts'
import { Button } from './Button.tsx'
import { FieldParts, type FieldProps, splitField } from './Field.tsx'
import { Options } from './Select.tsx'

interface PathFieldProps extends FieldProps {
  kind: 'file' | 'folder'
  value: string
  onChange(path: string): void
  placeholder?: string
  isDisabled?: boolean
  autoFocus?: boolean
}

/** A path on the engine's machine: typed with completion, or chosen in the system's dialog in the desktop app. */
export function PathField(props: PathFieldProps): ReactNode {
  const [{ kind, value, onChange, placeholder, ...root }, parts] = splitField(props)
  const completions = useQuery(
    orpc.system.completePath.queryOptions({ input: { prefix: value, kind }, placeholderData: keepPreviousData }),
  )
  const options = (completions.data ?? []).filter((path) => path !== value).map((id) => ({ id, label: id }))
  const choose = async (): Promise<void> => {
    const path = await window.groundscope?.choosePath(kind)
    if (path) onChange(path)
  }
  return (
    <div className={`path-field ${props.className ?? ''}`}>
      <Aria.ComboBox
        {...root}
        className="field grow"
        allowsCustomValue
        // Completions arrive after the keystroke that opens the list.
        allowsEmptyCollection
        items={options}
        inputValue={value}
        onInputChange={onChange}
        value={null}
        onChange={(path) => path !== null && onChange(String(path))}
      >
        <FieldParts {...parts}>
          <Aria.Input className="input input-mono" placeholder={placeholder} spellCheck={false} />
        </FieldParts>
        {options.length > 0 && <Options options={options} />}
      </Aria.ComboBox>
      {window.groundscope && (
        <Button icon={FolderOpen} onPress={choose} isDisabled={props.isDisabled}>
          Browse…
        </Button>
      )}
    </div>
  )
}
