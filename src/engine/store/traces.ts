import type { z } from 'zod'
import { type Trace, traceSchema } from '../../core/pipeline/trace.ts'
import { type Database, insertRows, prepared } from './connection.ts'
import { type Packed, pack, unpack } from './packing.ts'

/** The word index reads the candidates' descriptions from the JSON. */
export function packTrace(trace: Trace): Packed {
  const candidates = trace.candidates.flatMap(({ description }) => (description ? [{ description }] : []))
  return pack(trace, { detections: [], candidates, refused: null })
}

/** One statement, since the word index writes a segment at the end of each. */
export function saveTraces(db: Database, runId: number, traces: readonly [sampleId: number, Trace][]): void {
  insertRows(
    db,
    'traces (run_id, sample_id, trace, packed)',
    traces.map(([sampleId, trace]) => [runId, sampleId, ...packTrace(trace)]),
    'ON CONFLICT DO UPDATE SET trace = excluded.trace, packed = excluded.packed',
  )
}

function loadPart<Part>(db: Database, runId: number, sampleId: number, schema: z.ZodType<Part>): Part | null {
  const sql = 'SELECT trace, packed FROM traces WHERE run_id = ? AND sample_id = ?'
  const row = prepared<[number, number], Packed>(db, sql).raw().get(runId, sampleId)
  return row ? schema.parse(unpack(...row)) : null
}

/** A field that traces gained after this one was stored takes its default. */
export function loadTrace(db: Database, runId: number, sampleId: number): Trace | null {
  return loadPart(db, runId, sampleId, traceSchema)
}

const detectedSchema = traceSchema.pick({ image: true, threshold: true, detections: true })

/** All that a sweep needs of a trace, which spares it the checking of the rest. */
export function loadDetections(db: Database, runId: number, sampleId: number): z.infer<typeof detectedSchema> | null {
  return loadPart(db, runId, sampleId, detectedSchema)
}

const detailsSchema = traceSchema.pick({ calls: true, score: true, steps: true, fields: true, masks: true })
export type Details = z.infer<typeof detailsSchema>

/** All that a table needs of a trace, none of which is packed. */
export function readDetails(json: string): Details {
  return detailsSchema.parse(JSON.parse(json))
}
