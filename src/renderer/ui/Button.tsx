import { LoaderCircle, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import { Link } from 'wouter'
import './Button.css'

interface Look {
  variant?: 'primary' | 'secondary' | 'quiet' | 'danger'
  size?: 'small' | 'medium'
  icon?: LucideIcon
  className?: string
  children?: ReactNode
}

type ButtonProps = Omit<Aria.ButtonProps, keyof Look> & Look

function classOf({ variant = 'secondary', size = 'medium', className = '', children }: Look): string {
  return `button button-${variant} button-${size} ${children === undefined ? 'button-square' : ''} ${className}`
}

export function Button(props: ButtonProps): ReactNode {
  const { variant, size, icon: Icon, children, ...rest } = props
  return (
    <Aria.Button {...rest} className={classOf(props)}>
      {rest.isPending ? <LoaderCircle className="spin" aria-hidden /> : Icon && <Icon aria-hidden />}
      {children}
    </Aria.Button>
  )
}

/** The label is its accessible name and its tooltip. */
export function IconButton({ label, ...rest }: ButtonProps & { icon: LucideIcon; label: string }): ReactNode {
  return (
    <Tooltip text={label}>
      <Button variant="quiet" aria-label={label} {...rest} />
    </Tooltip>
  )
}

/** A link within the app that looks like a button. */
export function LinkButton(props: Look & { href: string }): ReactNode {
  const { href, icon: Icon, children } = props
  return (
    <Link href={href} className={classOf(props)}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Link>
  )
}

export function ToggleButton(props: Omit<Aria.ToggleButtonProps, keyof Look> & Look): ReactNode {
  const { variant, size, icon: Icon, children, ...rest } = props
  return (
    <Aria.ToggleButton {...rest} className={classOf(props)}>
      {Icon && <Icon aria-hidden />}
      {children}
    </Aria.ToggleButton>
  )
}

/** The child must be a react-aria control, such as a button. */
export function Tooltip({ text, children }: { text: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Aria.TooltipTrigger delay={500} closeDelay={0}>
      {children}
      <Aria.Tooltip className="tooltip" offset={6}>
        {text}
      </Aria.Tooltip>
    </Aria.TooltipTrigger>
  )
}
