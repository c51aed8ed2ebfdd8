const tokens = (row: string): string => `iif(${row}.iou IS NULL, 0, ${row}.prompt_tokens + ${row}.completion_tokens)`
const modelMs = (row: string): string => `iif(${row}.iou IS NULL, 0, ${row}.duration_ms)`

/** With these, a comparison of whole runs reads only their failures. */
export const runSums: string = `
-- Over the scored results, cached calls included. The triggers that count a run's results keep them too.
ALTER TABLE runs ADD COLUMN scored_tokens INTEGER NOT NULL DEFAULT 0;
ALTER TABLE runs ADD COLUMN scored_model_ms REAL NOT NULL DEFAULT 0;
UPDATE runs SET (scored_tokens, scored_model_ms) =
  (SELECT ifnull(sum(${tokens('results')}), 0), total(${modelMs('results')}) FROM results WHERE run_id = runs.id);

DROP TRIGGER count_new_result;
DROP TRIGGER count_changed_result;
CREATE TRIGGER count_new_result AFTER INSERT ON results BEGIN
  UPDATE runs SET total = total + 1, finished = finished + (new.outcome <> 'pending'), errors = errors + (new.outcome = 'error'),
    scored = scored + (new.correct IS NOT NULL), correct = correct + (new.correct IS 1),
    scored_tokens = scored_tokens + ${tokens('new')}, scored_model_ms = scored_model_ms + ${modelMs('new')}
  WHERE id = new.run_id;
END;
CREATE TRIGGER count_changed_result AFTER UPDATE ON results BEGIN
  UPDATE runs SET
    finished = finished + (new.outcome <> 'pending') - (old.outcome <> 'pending'),
    errors = errors + (new.outcome = 'error') - (old.outcome = 'error'),
    scored = scored + (new.correct IS NOT NULL) - (old.correct IS NOT NULL),
    correct = correct + (new.correct IS 1) - (old.correct IS 1),
    scored_tokens = scored_tokens + ${tokens('new')} - ${tokens('old')},
    scored_model_ms = scored_model_ms + (${modelMs('new')} - ${modelMs('old')})
  WHERE id = new.run_id;
END;

CREATE INDEX wrong_results ON results (run_id, sample_id, miss, correct) WHERE correct = 0;
`
