// The one definition of a sample's corrected label, as SQL over `WITH_CORRECTIONS`.

export const WITH_CORRECTIONS = 'LEFT JOIN corrections ON corrections.sample_id = samples.id'

export const LABEL = {
  expression: 'ifnull(corrections.expression, samples.expression)',
  truth: 'ifnull(corrections.truth, samples.truth)',
  origin: 'iif(corrections.truth IS NULL, samples.origin, corrections.origin)',
  also: "ifnull(corrections.also, '[]')",
  isExcluded: 'ifnull(corrections.excluded, 0)',
  isRelabelled: '(corrections.truth IS NOT NULL)',
  isReworded: '(corrections.expression IS NOT NULL)',
  isAmbiguous: '(corrections.also IS NOT NULL)',
}

const madeFor = (truth: string, column: string): string =>
  `(SELECT ${column} FROM made_masks WHERE made_masks.sample_id = samples.id AND made_masks.truth = ${truth})`
const OWN_OUTLINE = 'segmentations WHERE segmentations.sample_id = samples.id'
const IMPORTED_MASK = `iif(${LABEL.isRelabelled}, NULL, (SELECT segmentation FROM main.${OWN_OUTLINE}))`

/** The file's mask goes with the file's box. Any other box, or one without a mask, has the one that was made for it here. */
export const LABEL_MASK = {
  segmentation: `ifnull(${IMPORTED_MASK}, ${madeFor(LABEL.truth, 'segmentation')})`,
  /** Null for the file's. */
  origin: `iif(${IMPORTED_MASK} IS NULL, ${madeFor(LABEL.truth, 'origin')}, NULL)`,
}

/** The same under the labels that the connection reads, with no need of `WITH_CORRECTIONS`. An export keeps the origin as metadata. */
export const TRUE_MASK = {
  segmentation: `ifnull((SELECT segmentation FROM ${OWN_OUTLINE}), ${madeFor('samples.truth', 'segmentation')})`,
  origin: `iif(EXISTS (SELECT 1 FROM ${OWN_OUTLINE}), samples.fields ->> 'mask_origin', ${madeFor('samples.truth', 'origin')})`,
}

/** Its boxes or its words differ from the source's. */
export const IS_CORRECTED = `(${LABEL.isRelabelled} OR ${LABEL.isReworded} OR ${LABEL.isAmbiguous})`
export const IS_TOUCHED = `(${IS_CORRECTED} OR ${LABEL.isExcluded})`

/**
 * The first box of a sample whose file has none is stored as its source label, so that every run is scored against it.
 * It is people's work all the same.
 */
export const TRUTH_IN_FILE = 'iif(labelled_here, NULL, samples.truth)'
export const GIVEN_HERE = {
  truth: 'iif(labelled_here, samples.truth, corrections.truth)',
  origin: 'iif(labelled_here, samples.origin, corrections.origin)',
}

/** The verdict that stands, or null for a label that nobody has judged or changed. */
export const LABEL_VERDICT = `CASE WHEN ${LABEL.isExcluded} THEN 'drop' WHEN ${LABEL.isRelabelled} THEN 'wrong-box'
  WHEN ${LABEL.isReworded} THEN 'wrong-words' WHEN ${LABEL.isAmbiguous} THEN 'ambiguous'
  WHEN samples.id IN (SELECT sample_id FROM verdicts) THEN iif(labelled_here AND EXISTS (
    SELECT 1 FROM verdicts WHERE sample_id = samples.id AND verdict = 'wrong-box'), 'wrong-box', 'fine') END`
