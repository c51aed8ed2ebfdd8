import {
  ChartColumn,
  ClipboardCheck,
  Columns2,
  Database,
  House,
  Keyboard,
  LayoutGrid,
  type LucideIcon,
  Monitor,
  Moon,
  PenLine,
  Play,
  ScanSearch,
  Settings,
  Sun,
} from 'lucide-react'
import { type ReactNode, useEffect, useLayoutEffect, useState } from 'react'
import { Link, useLocation } from 'wouter'
import { LIST_KEYS_EVENT } from '../../contract/native.ts'
import { LabelsSwitch } from '../features/labels/LabelsSwitch.tsx'
import { routes, useUrlFilter } from '../routes.ts'
import { IconButton, usePreference, useShortcuts, useShowShortcuts } from '../ui/index.ts'
import logo from '../ui/logo.svg'
import './shell.css'

const THEMES = { system: Monitor, light: Sun, dark: Moon }
const NEXT_THEME = { system: 'light', light: 'dark', dark: 'system' } as const

export function Navigation(): ReactNode {
  const [path] = useLocation()
  const filter = useUrlFilter()
  const showShortcuts = useShowShortcuts()
  const isBrowsing = /^\/(browse|sample)/.test(path)
  // Browse leads back to the grid as it was left.
  const [lastFilter, setLastFilter] = useState(isBrowsing ? filter : {})
  if (isBrowsing && filter !== lastFilter) setLastFilter(filter)

  useShortcuts('Everywhere', [{ keys: '?', label: 'List the keys', run: () => showShortcuts?.() }])
  useEffect(() => {
    const show = (): void => showShortcuts?.()
    addEventListener(LIST_KEYS_EVENT, show)
    return () => removeEventListener(LIST_KEYS_EVENT, show)
  }, [showShortcuts])

  const item = (label: string, Icon: LucideIcon, href: string, isCurrent?: boolean): ReactNode => (
    <Link href={href} className="rail-item" aria-current={(isCurrent ?? path.startsWith(href)) ? 'page' : undefined}>
      <Icon aria-hidden />
      {label}
    </Link>
  )
  return (
    <nav className="rail" aria-label="Main">
      <img src={logo} alt="Groundscope" width={26} height={26} />
      {item('Home', House, routes.home(), path === '/')}
      {item('Datasets', Database, routes.datasets())}
      {item('Runs', Play, routes.runs(), /^\/(runs|series)/.test(path))}
      {item('Browse', LayoutGrid, routes.browse(lastFilter), isBrowsing)}
      {item('Review', ClipboardCheck, routes.review())}
      {item('Analyse', ChartColumn, routes.analyse(lastFilter.run), /^\/(analyse|probes)/.test(path))}
      {item('Compare', Columns2, routes.compare())}
      {item('Annotate', PenLine, routes.annotate())}
      {item('Ground', ScanSearch, routes.ground())}
      <span className="grow" />
      <LabelsSwitch />
      <IconButton icon={Keyboard} label="Keyboard shortcuts (?)" onPress={showShortcuts} />
      <ThemeButton />
      {item('Settings', Settings, routes.settings())}
    </nav>
  )
}

function ThemeButton(): ReactNode {
  const [theme, setTheme] = usePreference('theme', ['system', 'light', 'dark'])
  useLayoutEffect(() => {
    document.documentElement.dataset.theme = theme
  }, [theme])
  const next = NEXT_THEME[theme]
  return <IconButton icon={THEMES[theme]} label={`Theme: ${theme}. Switch to ${next}`} onPress={() => setTheme(next)} />
}
