import type { ReactNode } from 'react'
import * as Aria from 'react-aria-components'
import './Tabs.css'

interface TabsProps<Id extends string> {
  label: string
  tabs: readonly { id: Id; label: ReactNode; content: ReactNode }[]
  value?: Id
  onChange?(id: Id): void
}

export function Tabs<Id extends string>({ label, tabs, value, onChange }: TabsProps<Id>): ReactNode {
  return (
    <Aria.Tabs className="tabs" selectedKey={value} onSelectionChange={(id) => onChange?.(id as Id)}>
      <Aria.TabList className="tab-list" aria-label={label}>
        {tabs.map((tab) => (
          <Aria.Tab key={tab.id} id={tab.id} className="tab">
            {tab.label}
          </Aria.Tab>
        ))}
      </Aria.TabList>
      {tabs.map((tab) => (
        <Aria.TabPanel key={tab.id} id={tab.id} className="tab-panel">
          {tab.content}
        </Aria.TabPanel>
      ))}
    </Aria.Tabs>
  )
}
