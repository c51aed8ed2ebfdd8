import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './Field.css'

export interface FieldProps {
  label: string
  /** Keeps the label for screen readers only. */
  hideLabel?: boolean
  description?: ReactNode
  error?: string | null
  className?: string
}

/** Splits a field's props into those of its react-aria root and those of `FieldParts`. */
export function splitField<Props extends FieldProps>(
  props: Props,
): [Omit<Props, keyof FieldProps> & { className: string; isInvalid: boolean | undefined }, FieldProps] {
  const { label, hideLabel, description, error, className = '', ...rest } = props
  return [
    { ...rest, className: `field ${className}`, isInvalid: error ? true : undefined },
    { label, hideLabel, description, error },
  ]
}

export function FieldParts(props: FieldProps & { children: ReactNode }): ReactNode {
  return (
    <>
      <Aria.Label className={props.hideLabel ? 'visually-hidden' : 'field-label'}>{props.label}</Aria.Label>
      {props.children}
      {props.description && (
        <Aria.Text slot="description" className="field-description">
          {props.description}
        </Aria.Text>
      )}
      <Aria.FieldError className="field-error">{props.error ?? undefined}</Aria.FieldError>
    </>
  )
}
