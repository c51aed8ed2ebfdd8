import { Plus, Trash2 } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ServerDraft } from '../../../contract/servers.ts'
import { Button, ComboBox, IconButton, NumberField } from '../../ui/index.ts'

type Prices = ServerDraft['prices']

interface PriceRowsProps {
  models: readonly string[]
  value: Prices
  onChange(value: Prices): void
}

export function PriceRows({ models, value, onChange }: PriceRowsProps): ReactNode {
  return (
    <div className="stack">
      <div className="row">
        <div className="grow">
          <h3 className="field-label">Prices per million tokens</h3>
          <p className="field-description">For cost estimates and caps, in one currency of your choice.</p>
        </div>
        <Button size="small" icon={Plus} onPress={() => onChange([...value, { model: '', input: NaN, output: NaN }])}>
          Add a price
        </Button>
      </div>
      {value.map((price, index) => {
        const change = (part: Partial<Prices[number]>): void => onChange(value.with(index, { ...price, ...part }))
        const amount = (label: string, field: 'input' | 'output'): ReactNode => (
          <NumberField
            label={label}
            hideLabel={index > 0}
            isRequired
            min={0}
            value={Number.isNaN(price[field]) ? undefined : price[field]}
            onChange={(number = Number.NaN) => change({ [field]: number })}
          />
        )
        return (
          // biome-ignore lint/suspicious/noArrayIndexKey: a row's model is being typed, so it is no key
          <div key={index} className="price-row">
            <ComboBox
              label="Model"
              hideLabel={index > 0}
              options={models}
              value={price.model}
              onChange={(model) => change({ model })}
            />
            {amount('In', 'input')}
            {amount('Out', 'output')}
            <IconButton icon={Trash2} label="Remove this price" onPress={() => onChange(value.toSpliced(index, 1))} />
          </div>
        )
      })}
    </div>
  )
}
