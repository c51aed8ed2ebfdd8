import { Check, ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, type FieldProps, splitField } from './Field.tsx'
import './Menu.css'

export interface Option<Id extends Aria.Key> {
  id: Id
  label: string
  description?: string
  isDisabled?: boolean
}

interface SelectProps<Id extends Aria.Key> extends FieldProps {
  options: readonly Option<Id>[]
  value: Id | null | undefined
  onChange(value: NoInfer<Id>): void
  placeholder?: string
  isDisabled?: boolean
}

export function Select<Id extends Aria.Key>(props: SelectProps<Id>): ReactNode {
  const [{ options, value, onChange, ...root }, parts] = splitField(props)
  return (
    <Aria.Select {...root} value={value ?? null} onChange={(id) => id !== null && onChange(id as Id)}>
      <FieldParts {...parts}>
        <Aria.Button className="input select-button">
          <Aria.SelectValue className="truncate grow">
            {({ selectedText, defaultChildren }) => selectedText || defaultChildren}
          </Aria.SelectValue>
          <ChevronDown aria-hidden />
        </Aria.Button>
      </FieldParts>
      <Options options={options} />
    </Aria.Select>
  )
}

interface ComboBoxProps extends FieldProps {
  /** Suggestions; any other text is allowed too. */
  options: readonly string[]
  value: string
  onChange(value: string): void
  placeholder?: string
  isDisabled?: boolean
}

export function ComboBox(props: ComboBoxProps): ReactNode {
  const [{ options, value, onChange, placeholder, ...root }, parts] = splitField(props)
  return (
    <Aria.ComboBox {...root} allowsCustomValue inputValue={value} onInputChange={onChange}>
      <FieldParts {...parts}>
        <div className="input-wrap">
          <Aria.Input className="input" placeholder={placeholder} />
          <Aria.Button className="input-button">
            <ChevronDown aria-hidden />
          </Aria.Button>
        </div>
      </FieldParts>
      <Options options={[...new Set(options)].map((id) => ({ id, label: id }))} />
    </Aria.ComboBox>
  )
}

export function Options({ options }: { options: readonly Option<Aria.Key>[] }): ReactNode {
  return (
    <Aria.Popover className="popover" placement="bottom start" offset={4}>
      <Aria.ListBox className="menu">
        {options.map(({ id, label, description, isDisabled }) => (
          <Aria.ListBoxItem key={id} id={id} textValue={label} isDisabled={isDisabled} className="menu-item">
            <span className="menu-text">
              <Aria.Text slot="label">{label}</Aria.Text>
              {description && <Aria.Text slot="description">{description}</Aria.Text>}
            </span>
            <Check className="menu-check" aria-hidden />
          </Aria.ListBoxItem>
        ))}
      </Aria.ListBox>
    </Aria.Popover>
  )
}
