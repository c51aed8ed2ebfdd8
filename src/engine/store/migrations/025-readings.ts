export const readings: string = `
ALTER TABLE results ADD COLUMN reading TEXT; -- of the trace's confidence, for filters
UPDATE results SET reading = trace ->> '$.confidence.reading' FROM traces
WHERE traces.run_id = results.run_id AND traces.sample_id = results.sample_id
  AND trace ->> '$.confidence.reading' IS NOT NULL;
`
