import { type ReactNode, useState } from 'react'
import { Button, TextField } from '../../ui/index.ts'

/** For a list that is pasted from a script or a spreadsheet. */
export function IdsFilter({ ids, onChange }: { ids: readonly string[]; onChange(ids: string[]): void }): ReactNode {
  const [text, setText] = useState(ids.join('\n'))
  const typed = text
    .split(/[\n\t]/)
    .map((line) => line.trim())
    .filter(Boolean)
  return (
    <div className="stack">
      <TextField
        label="Sample ids"
        hideLabel
        mono
        rows={3}
        placeholder="One a line, or with commas"
        value={text}
        onChange={setText}
      />
      <Button size="small" isDisabled={String(typed) === String(ids)} onPress={() => onChange(typed)}>
        Show these
      </Button>
    </div>
  )
}
