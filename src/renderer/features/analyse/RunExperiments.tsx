import { type UseMutationResult, useMutation, useQuery } from '@tanstack/react-query'
import { FlaskConical } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import type { ExperimentRequest } from '../../../contract/analysis.ts'
import type { Config } from '../../../core/agent/config.ts'
import { appliesTo, isGreedy, PRESET_NAMES, PRESETS, type PresetName } from '../../../core/analysis/presets.ts'
import { resolveConfig } from '../../../core/methods/resolve-config.ts'
import { api, orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, Menu, MenuItem, MenuSection } from '../../ui/index.ts'
import { ExperimentDialog } from './ExperimentDialog.tsx'

const SECTIONS: Record<string, (name: PresetName) => boolean> = {
  'Choose models': (name) => name === 'selectors' || name === 'paper-models',
  'Start at once': (name) => !/^(selectors|paper-models|oracle.*|diagnose)$/.test(name),
  'Oracles: diagnoses, never results': (name) => name.startsWith('oracle'),
}

function needsAnswers(name: PresetName, config: Config): boolean {
  return name === 'selectors' || name === 'paper-models' || (name === 'repeats' && isGreedy(config))
}

function useStart(): UseMutationResult<{ runIds: number[] }, Error, ExperimentRequest> {
  const [, navigate] = useLocation()
  return useMutation({
    mutationFn: (request: ExperimentRequest) => api.analysis.startExperiment(request),
    onSuccess: ({ runIds }) => navigate(routes.compare(runIds)),
  })
}

/** The paper's experiments on a run's samples and config. Each lands in the comparison with that run. */
export function RunExperiments({ runId, size = 'small' }: { runId: number; size?: 'small' | 'medium' }): ReactNode {
  const { data: run } = useQuery(orpc.runs.get.queryOptions({ input: { runId } }))
  const [asking, setAsking] = useState<PresetName | null>(null)
  const start = useStart()
  if (!run?.settings) return null
  const config = resolveConfig(run.settings)
  const choose = (preset: PresetName): void =>
    needsAnswers(preset, config) ? setAsking(preset) : start.mutate({ preset, from: runId })
  const trigger = (
    <Button size={size} icon={FlaskConical} isPending={start.isPending}>
      Experiments
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        {Object.entries(SECTIONS).map(([title, holds]) => {
          const names = PRESET_NAMES.filter((name) => holds(name) && appliesTo(name, config))
          return (
            names.length > 0 && (
              <MenuSection key={title} title={title}>
                {names.map((name) => (
                  <MenuItem key={name} description={PRESETS[name].description} onAction={() => choose(name)}>
                    {`${PRESETS[name].title}${needsAnswers(name, config) ? '…' : ''}`}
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
          config={config}
          isStarting={start.isPending}
          onStart={(request) => start.mutate(request, { onSuccess: () => setAsking(null) })}
          onClose={() => setAsking(null)}
        />
      )}
    </>
  )
}
