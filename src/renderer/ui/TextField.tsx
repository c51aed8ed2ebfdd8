import { Search, X } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { FieldParts, type FieldProps, splitField } from './Field.tsx'

type Props<Base> = Omit<Base, 'className' | 'children'> & FieldProps & { placeholder?: string }

/** With `rows`, a text area. */
export function TextField(props: Props<Aria.TextFieldProps> & { rows?: number; mono?: boolean }): ReactNode {
  const [{ placeholder, rows, mono, ...root }, parts] = splitField(props)
  const control = { className: mono ? 'input input-mono' : 'input', placeholder }
  return (
    <Aria.TextField {...root}>
      <FieldParts {...parts}>
        {rows ? <Aria.TextArea {...control} rows={rows} /> : <Aria.Input {...control} />}
      </FieldParts>
    </Aria.TextField>
  )
}

export function SearchField(props: Props<Aria.SearchFieldProps>): ReactNode {
  const [{ placeholder, ...root }, parts] = splitField(props)
  return (
    <Aria.SearchField {...root}>
      <FieldParts {...parts}>
        <div className="input-wrap input-search">
          <Search aria-hidden />
          <Aria.Input className="input" placeholder={placeholder} />
          <Aria.Button className="input-button">
            <X aria-hidden />
          </Aria.Button>
        </div>
      </FieldParts>
    </Aria.SearchField>
  )
}
