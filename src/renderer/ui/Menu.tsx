import type { LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './Menu.css'

/** The trigger is a `Button` or an `IconButton`. */
export function Menu({ trigger, children }: { trigger: ReactNode; children: ReactNode }): ReactNode {
  return (
    <Aria.MenuTrigger>
      {trigger}
      <Aria.Popover className="popover" placement="bottom end" offset={4}>
        <Aria.Menu className="menu">{children}</Aria.Menu>
      </Aria.Popover>
    </Aria.MenuTrigger>
  )
}

type MenuItemProps = Omit<Aria.MenuItemProps, 'children' | 'className'> & {
  icon?: LucideIcon
  description?: string
  danger?: boolean
  children: ReactNode
}

export function MenuItem({ icon: Icon, description, danger, children, ...rest }: MenuItemProps): ReactNode {
  return (
    <Aria.MenuItem
      textValue={typeof children === 'string' ? children : undefined}
      {...rest}
      className={danger ? 'menu-item menu-danger' : 'menu-item'}
    >
      {Icon && <Icon aria-hidden />}
      <span className="menu-text">
        <Aria.Text slot="label">{children}</Aria.Text>
        {description && <Aria.Text slot="description">{description}</Aria.Text>}
      </span>
    </Aria.MenuItem>
  )
}

export function MenuSection({ title, children }: { title: string; children: ReactNode }): ReactNode {
  return (
    <Aria.MenuSection className="menu-section">
      <Aria.Header className="eyebrow">{title}</Aria.Header>
      {children}
    </Aria.MenuSection>
  )
}

export function MenuSeparator(): ReactNode {
  return <Aria.Separator className="menu-separator" />
}
