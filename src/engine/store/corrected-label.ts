// The one definition of a sample's corrected label, as SQL over `WITH_CORRECTIONS`.

export const WITH_CORRECTIONS = 'LEFT JOIN corrections ON corrections.sample_id = samples.id'

export const LABEL = {
  expression: 'ifnull(corrections.expression, samples.expression)',
  truth: 'ifnull(corrections.truth, samples.truth)',
  origin: 'iif(corrections.truth IS NULL, samples.origin, corrections.origin)',
  isExcluded: 'ifnull(corrections.excluded, 0)',
  isRelabelled: '(corrections.truth IS NOT NULL)',
  isReworded: '(corrections.expression IS NOT NULL)',
}

/** Its box or its words differ from the source's. */
export const IS_CORRECTED = `(${LABEL.isRelabelled} OR ${LABEL.isReworded})`
export const IS_TOUCHED = `(${IS_CORRECTED} OR ${LABEL.isExcluded})`
