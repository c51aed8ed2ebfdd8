export const masks = `
-- Masks that were made in the app. Each counts while its sample has the boxes that it was made for.
CREATE TABLE made_masks (
  sample_id INTEGER NOT NULL REFERENCES samples ON DELETE CASCADE,
  truth TEXT NOT NULL, -- as a sample or a correction stores it
  segmentation TEXT NOT NULL,
  origin TEXT NOT NULL,
  PRIMARY KEY (sample_id, truth)
) STRICT;

CREATE INDEX masked_results ON results (run_id, sample_id) WHERE mask_iou IS NOT NULL;

-- These were scored before unions were kept, or left out for having no target or no mask.
INSERT OR IGNORE INTO stale_scores SELECT sample_id FROM results
WHERE run_id IN (SELECT run_id FROM results WHERE mask_iou IS NOT NULL) AND iou IS NOT NULL AND ifnull(mask_union, 0) = 0;
`
