export const layouts = `
-- How a benchmark counts: 'iou', 'point' or 'ref-l4'. A run keeps the rule that it was made under.
ALTER TABLE datasets ADD COLUMN rule TEXT NOT NULL DEFAULT 'iou';
ALTER TABLE runs ADD COLUMN rule TEXT NOT NULL DEFAULT 'iou';

-- The pixels in either mask. Null without a mask IoU, and for one that was scored before this column.
ALTER TABLE results ADD COLUMN mask_union INTEGER;

CREATE TABLE mappings (
  kind TEXT NOT NULL, -- 'dataset' or 'predictions'
  name TEXT NOT NULL,
  choice TEXT NOT NULL, -- JSON
  UNIQUE (kind, name)
) STRICT;
`
