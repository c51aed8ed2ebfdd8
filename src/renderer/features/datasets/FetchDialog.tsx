import { keepPreviousData, useQuery } from '@tanstack/react-query'
import { type ReactNode, useState } from 'react'
import { type Benchmark, FETCHABLE } from '../../../contract/data-formats.ts'
import { api, orpc } from '../../api.ts'
import { formatBytes, Loaded, NumberField, plural, Select, TextField } from '../../ui/index.ts'
import { JobDialog } from './JobDialog.tsx'
import { BENCHMARK_LABELS, optionsOf } from './labels.ts'

const ALL = 'all'

export function FetchDialog({ onClose }: { onClose(): void }): ReactNode {
  const [benchmark, setBenchmark] = useState<Benchmark>('refcoco')
  const [wantedSplit, setSplit] = useState('testA')
  const [limit, setLimit] = useState<number>()
  const [typedName, setName] = useState<string>()
  const splits = [...FETCHABLE[benchmark].map((id) => ({ id, label: id })), { id: ALL, label: 'All of them' }]
  const split = splits.find(({ id }) => id === wantedSplit)?.id ?? 'val'
  const choice = { benchmark, splits: split === ALL ? [] : [split], limit }
  const name = typedName ?? benchmark
  const plan = useQuery(orpc.datasets.planFetch.queryOptions({ input: choice, placeholderData: keepPreviousData }))
  return (
    <JobDialog
      title="Get RefCOCO"
      verb="Download"
      isReady={plan.isSuccess && name.trim() !== ''}
      begin={() => api.datasets.fetch({ ...choice, name })}
      onClose={onClose}
    >
      <div className="row">
        <Select
          className="grow"
          label="Benchmark"
          options={optionsOf(BENCHMARK_LABELS)}
          value={benchmark}
          onChange={setBenchmark}
        />
        <Select className="grow" label="Split" options={splits} value={split} onChange={setSplit} />
        <NumberField
          className="grow"
          label="First samples"
          placeholder="All"
          isWhole
          min={1}
          value={limit}
          onChange={setLimit}
        />
      </div>
      <TextField label="Dataset name" value={name} onChange={setName} />
      <Loaded query={plan}>
        {({ estimatedBytes, samples, maxImages, annotationsUrl, imagesUrl, licences }) => (
          <div className="stack fetch-plan">
            <p>
              <strong>About {formatBytes(estimatedBytes)}</strong> for {plural(samples, 'sample')} on at most{' '}
              {plural(maxImages, 'image')}. A download that stops continues where it was.
            </p>
            <ul className="muted small">
              {licences.map((licence) => (
                <li key={licence}>{licence}</li>
              ))}
              <li>Annotations come from {annotationsUrl}</li>
              <li>Images come from {imagesUrl}</li>
            </ul>
          </div>
        )}
      </Loaded>
    </JobDialog>
  )
}
