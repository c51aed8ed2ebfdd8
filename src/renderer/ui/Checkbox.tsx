import { Check, Minus } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './Field.css'

type CheckboxProps = Omit<Aria.CheckboxFieldProps, 'children' | 'className'> & {
  children?: ReactNode
  description?: ReactNode
  className?: string
}

export function Checkbox({ children, description, className = '', ...rest }: CheckboxProps): ReactNode {
  return (
    <Aria.CheckboxField {...rest} className={`checkbox-field ${className}`}>
      <Aria.CheckboxButton className="checkbox">
        <span className="checkbox-box">{rest.isIndeterminate ? <Minus aria-hidden /> : <Check aria-hidden />}</span>
        {children}
      </Aria.CheckboxButton>
      {description && (
        <Aria.Text slot="description" className="field-description">
          {description}
        </Aria.Text>
      )}
    </Aria.CheckboxField>
  )
}
