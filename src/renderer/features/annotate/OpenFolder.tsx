import { useMutation, useQuery } from '@tanstack/react-query'
import { FolderOpen } from 'lucide-react'
import { type FormEvent, type ReactNode, useState } from 'react'
import { Link, useLocation } from 'wouter'
import { orpc } from '../../api.ts'
import { routes } from '../../routes.ts'
import { Button, ErrorNotice, formatCount, Page, Panel, PathField, TextField, useToast } from '../../ui/index.ts'

export function OpenFolder(): ReactNode {
  const [path, setPath] = useState('')
  const [name, setName] = useState('')
  const [, navigate] = useLocation()
  const toast = useToast()
  const folders = useQuery(orpc.annotate.folders.queryOptions()).data ?? []
  const open = useMutation(
    orpc.annotate.openFolder.mutationOptions({
      meta: { showsError: true },
      onSuccess({ datasetId, warnings }) {
        if (warnings.length > 0) toast(warnings.join(' '), { tone: 'bad' })
        navigate(routes.annotate(datasetId))
      },
    }),
  )

  function submit(event: FormEvent): void {
    event.preventDefault()
    open.mutate({ path: path.trim(), name })
  }

  return (
    <Page title="Annotate" layout="narrow">
      <Panel
        title="Make a dataset from your own images"
        description="Write an expression, let a model propose its box, then accept or adjust it. The images stay where they are."
      >
        <form className="stack" onSubmit={submit}>
          <PathField kind="folder" label="Folder of images" value={path} onChange={setPath} />
          <div className="row end">
            <TextField
              className="grow"
              label="Dataset name"
              placeholder="The folder's name"
              value={name}
              onChange={setName}
            />
            <Button
              type="submit"
              variant="primary"
              icon={FolderOpen}
              isDisabled={!path.trim()}
              isPending={open.isPending}
            >
              Open the folder
            </Button>
          </div>
          <ErrorNotice error={open.error} />
        </form>
      </Panel>
      {folders.length > 0 && (
        <Panel title="Your folders" flush>
          <table className="table">
            <thead>
              <tr>
                <th>Dataset</th>
                <th>Folder</th>
                <th className="number">Images</th>
                <th className="number">Expressions</th>
              </tr>
            </thead>
            <tbody>
              {folders.map((folder) => (
                <tr key={folder.datasetId}>
                  <td>
                    <Link href={routes.annotate(folder.datasetId)}>{folder.name}</Link>
                  </td>
                  <td className="muted prose">{folder.path}</td>
                  <td className="number">{formatCount(folder.images)}</td>
                  <td className="number">{formatCount(folder.expressions)}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </Panel>
      )}
      <p className="muted">
        To fix a label of an imported dataset, open its sample from <Link href={routes.browse()}>Browse</Link> and
        choose the Label tab.
      </p>
    </Page>
  )
}
