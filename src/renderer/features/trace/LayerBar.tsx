import { Blend } from 'lucide-react'
import type { ReactNode } from 'react'
import { ToggleButton, Tooltip, usePreference, useShortcuts } from '../../ui/index.ts'
import { type BoxKind, BoxSwatch } from '../../viewer/BoxMark.tsx'

const LAYERS = [
  { name: 'truth', label: 'Ground truth', key: 'g', kind: 'truth' },
  { name: 'prediction', label: 'Prediction', key: 'p', kind: 'prediction' },
  { name: 'candidates', label: 'Candidates', key: 'c', kind: 'candidate' },
  { name: 'dropped', label: 'Dropped', key: 'd', kind: 'dropped' },
  { name: 'mask', label: 'Mask', key: 'm', kind: null },
] as const satisfies { name: string; label: string; key: string; kind: BoxKind | null }[]

type LayerName = (typeof LAYERS)[number]['name']
export type Layers = Record<LayerName, boolean>

function useLayer(name: string, isOnAtFirst: boolean): [boolean, () => void] {
  const [state, setState] = usePreference(`layer-${name}`, isOnAtFirst ? ['on', 'off'] : ['off', 'on'])
  return [state === 'on', () => setState(state === 'on' ? 'off' : 'on')]
}

/** The layers that are on, remembered from one sample to the next. Masks start on where they decide something. */
export function useLayers(masksCount = false): { layers: Layers; toggle(name: LayerName): void } {
  const [idleMask, countedMask] = [useLayer('mask', false), useLayer('counted-mask', true)]
  const states = {
    truth: useLayer('truth', true),
    prediction: useLayer('prediction', true),
    candidates: useLayer('candidates', true),
    dropped: useLayer('dropped', false),
    mask: masksCount ? countedMask : idleMask,
  }
  return {
    layers: Object.fromEntries(LAYERS.map(({ name }) => [name, states[name][0]])) as Layers,
    toggle: (name) => states[name][1](),
  }
}

interface Props extends ReturnType<typeof useLayers> {
  /** A layer with nothing in it is left out. */
  counts: Record<LayerName, number>
  children?: string | false | undefined
}

/** The switches of the layers, which are also the legend. */
export function LayerBar({ layers, toggle, counts, children }: Props): ReactNode {
  useShortcuts(
    'Layers',
    LAYERS.map(({ name, label, key }) => ({ keys: key, label, run: () => toggle(name) })),
  )
  return (
    <div className="layer-bar row">
      {LAYERS.filter(({ name }) => counts[name] > 0).map(({ name, label, key, kind }) => (
        <Tooltip key={name} text={`Show or hide (${key.toUpperCase()})`}>
          <ToggleButton size="small" variant="quiet" isSelected={layers[name]} onChange={() => toggle(name)}>
            {kind ? <BoxSwatch kind={kind} /> : <Blend aria-hidden />}
            {label}
            {(name === 'candidates' || name === 'dropped') && <span className="number">{counts[name]}</span>}
          </ToggleButton>
        </Tooltip>
      ))}
      <span className="layer-bar-note grow truncate muted small" title={children || undefined}>
        {children}
      </span>
    </div>
  )
}
