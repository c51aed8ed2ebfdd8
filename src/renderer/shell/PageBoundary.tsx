import { Bug } from 'lucide-react'
import { Component, type ReactNode } from 'react'
import { messageOf } from '../../core/errors.ts'
import { Button, EmptyState } from '../ui/index.ts'

interface Props {
  path: string
  children: ReactNode
}

interface State {
  path: string
  failure: string | null
}

/** Keeps a page's crash from blanking the window, until the user goes elsewhere. */
export class PageBoundary extends Component<Props, State> {
  override state: State = { path: this.props.path, failure: null }

  static getDerivedStateFromError(error: unknown): Partial<State> {
    return { failure: messageOf(error) }
  }

  static getDerivedStateFromProps({ path }: Props, state: State): State {
    return path === state.path ? state : { path, failure: null }
  }

  override render(): ReactNode {
    if (this.state.failure === null) return this.props.children
    return (
      <EmptyState
        icon={Bug}
        title="This page failed"
        action={<Button onPress={() => location.reload()}>Reload</Button>}
      >
        {this.state.failure}
      </EmptyState>
    )
  }
}
