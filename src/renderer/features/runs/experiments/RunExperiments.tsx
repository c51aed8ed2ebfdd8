import { useQuery } from '@tanstack/react-query'
import { FlaskConical } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { appliesTo, PRESET_NAMES, PRESETS, type PresetName } from '../../../../core/experiments/presets.ts'
import { orpc } from '../../../api.ts'
import { routes } from '../../../routes.ts'
import { Button, Menu, MenuItem, MenuSection } from '../../../ui/index.ts'
import { ExperimentDialog } from './ExperimentDialog.tsx'

const SECTIONS: Record<string, (name: PresetName) => boolean> = {
  'Other models': (name) => name === 'selectors' || name === 'paper-models',
  'Ablations and repeats': (name) => !/^(selectors|paper-models|oracle.*|diagnose)$/.test(name),
  'Oracles: diagnoses, never results': (name) => name.startsWith('oracle'),
}

/** The paper's experiments on a run's samples and config. Each lands in the comparison with that run. */
export function RunExperiments({ runId, size = 'small' }: { runId: number; size?: 'small' | 'medium' }): ReactNode {
  const [, navigate] = useLocation()
  const { data: run } = useQuery(orpc.runs.get.queryOptions({ input: { runId } }))
  const [asking, setAsking] = useState<PresetName | null>(null)
  if (!run?.settings || !run.record) return null
  const { settings, record } = run
  const trigger = (
    <Button size={size} icon={FlaskConical}>
      Experiments
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        {Object.entries(SECTIONS).map(([title, holds]) => {
          const names = PRESET_NAMES.filter((name) => holds(name) && appliesTo(name, settings))
          return (
            names.length > 0 && (
              <MenuSection key={title} title={title}>
                {names.map((name) => (
                  <MenuItem key={name} description={PRESETS[name].description} onAction={() => setAsking(name)}>
                    {`${PRESETS[name].title}…`}
                  </MenuItem>
                ))}
              </MenuSection>
            )
          )
        })}
      </Menu>
      {asking && (
        <ExperimentDialog
          preset={asking}
          runId={runId}
          record={record}
          onStarted={(runIds) => navigate(routes.compare(runIds))}
          onClose={() => setAsking(null)}
        />
      )}
    </>
  )
}
