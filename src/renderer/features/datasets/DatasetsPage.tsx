export const DatasetsPage = (): null => null
