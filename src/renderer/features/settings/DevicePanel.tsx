import { useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import type { Settings } from '../../../core/config/settings.ts'
import { orpc } from '../../api.ts'
import { Loaded, Notice, Panel, Select } from '../../ui/index.ts'
import { CudaRow } from './CudaRow.tsx'
import { DEVICE_NAMES, DEVICE_OPTIONS } from './devices.ts'

export function DevicePanel(): ReactNode {
  const [device, setDevice] = useState<Settings['device']>('auto')
  const inUse = useQuery(orpc.system.device.queryOptions({ input: { device }, staleTime: Number.POSITIVE_INFINITY }))
  return (
    <Panel
      title="Device"
      description="Where the embedded models run. Each run chooses its own; try one here first. A GPU gets a model only if it gives the CPU's numbers for it."
      actions={
        <Select
          label="Device to try"
          hideLabel
          className="device-choice"
          options={DEVICE_OPTIONS}
          value={device}
          onChange={(next) => setDevice(next)}
        />
      }
    >
      <Loaded query={inUse}>
        {({ provider, passedOver }) => (
          <Notice tone="good" title={`In use: ${DEVICE_NAMES[provider]}, proved by an inference`}>
            {passedOver.map((other) => (
              <p key={other.provider} className="small">
                Not {other.provider}: {other.reason}.
              </p>
            ))}
          </Notice>
        )}
      </Loaded>
      <CudaRow />
    </Panel>
  )
}
