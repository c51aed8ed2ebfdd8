/** Under the point rule, candidates and steps were judged by IoU in some wrong results. */
export const pointBlame = `
INSERT OR IGNORE INTO stale_scores SELECT sample_id FROM runs CROSS JOIN results ON run_id = runs.id
WHERE rule = 'point' AND results.correct = 0;
`
