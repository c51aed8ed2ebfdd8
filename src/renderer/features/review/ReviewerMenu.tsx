import { Check, Eye, EyeOff, Pencil, Scale, UserRound, UserRoundPlus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useLocation } from 'wouter'
import { NAME_LIMIT, SETTLED } from '../../../contract/review.ts'
import { api } from '../../api.ts'
import { useUrlFilter } from '../../routes.ts'
import { Badge, Button, Menu, MenuItem, MenuSection, MenuSeparator, NameDialog } from '../../ui/index.ts'
import { useAuthor, useMe, useReviewers } from './use-reviewer.ts'
import './review.css'

/** Shows whose name the tags will carry, and changes it. */
export function ReviewerMenu({ size }: { size?: 'small' }): ReactNode {
  const me = useMe()
  const author = useAuthor()
  const people = useReviewers().filter(({ kind }) => kind === 'person')
  const { name = '…' } = people.find(({ id }) => id === me.id) ?? {}
  const [path, navigate] = useLocation()
  const { reviewer: shown } = useUrlFilter()
  const [naming, setNaming] = useState<{ id?: number; name: string } | null>(null)

  function become(id: number): void {
    me.choose({ id })
    if (shown !== me.id) return
    // A queue of one's own follows.
    const query = new URLSearchParams(location.search)
    query.set('reviewer', String(id))
    navigate(`${path}?${query}`, { replace: true })
  }

  if (author === SETTLED) {
    return (
      <Badge tone="accent" icon={Scale} title="What you tag here is the settled result. The reviewers' own tags stay.">
        Settling
      </Badge>
    )
  }
  const trigger = (
    <Button
      size={size}
      className="reviewer-button"
      icon={me.isBlind ? EyeOff : UserRound}
      aria-label={`Reviewer: ${name}${me.isBlind ? ', blind' : ''}`}
    >
      <span className="truncate">{name}</span>
    </Button>
  )
  return (
    <>
      <Menu trigger={trigger}>
        <MenuSection title="Tag as">
          {people.map((person) => (
            <MenuItem key={person.id} icon={person.id === me.id ? Check : UserRound} onAction={() => become(person.id)}>
              {person.name}
            </MenuItem>
          ))}
        </MenuSection>
        <MenuSeparator />
        <MenuItem icon={UserRoundPlus} onAction={() => setNaming({ name: '' })}>
          New reviewer…
        </MenuItem>
        <MenuItem icon={Pencil} onAction={() => setNaming({ id: me.id, name })}>
          {`Rename “${name}”…`}
        </MenuItem>
        <MenuItem
          icon={me.isBlind ? Eye : EyeOff}
          description="Blind mode hides other reviewers' tags and the run's name"
          onAction={() => me.choose({ isBlind: !me.isBlind })}
        >
          {me.isBlind ? 'Leave blind mode' : 'Review blind'}
        </MenuItem>
      </Menu>
      {naming && (
        <NameDialog
          title={naming.id ? 'Rename the reviewer' : 'New reviewer'}
          description="Tags and notes carry this name, here and in the files that you share."
          initial={naming.name}
          maxLength={NAME_LIMIT}
          onSave={async (typed) => become((await api.review.reviewers.save({ ...naming, name: typed })).id)}
          onClose={() => setNaming(null)}
        />
      )}
    </>
  )
}
