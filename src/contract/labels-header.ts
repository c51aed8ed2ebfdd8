/** A request with this header set to `corrected` gets every figure under the corrected labels. */
export const LABELS_HEADER = 'groundscope-labels'
