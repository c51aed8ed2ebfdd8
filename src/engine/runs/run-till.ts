import type { Config } from '../../core/config/config.ts'
import { type Amount, amountOf, tallyOf } from '../../core/cost/usage.ts'
import { Interruption } from '../../core/pipeline/ports.ts'
import type { Call } from '../../core/pipeline/trace.ts'
import { recordOf } from '../../core/runs/record.ts'
import type { JobControl } from '../jobs/jobs.ts'
import type { Charge, Till } from '../models/servers/server-queue.ts'
import type { Run } from '../store/runs.ts'
import { addCallsOut, addSpending, spendingOf } from '../store/spending.ts'
import { cappedSpendingOf, capReached, sumAmounts } from './caps.ts'
import type { CallOut, Services } from './services.ts'
import { writeProgress } from './write-progress.ts'

const FREE: Amount = { tokens: 0, cost: 0 }

/** Books each request of a run before it is sent and as it ends, and lets none go that the caps have no room for. */
export function tillsOf(services: Services, run: Run, config: Config, job: JobControl): (role: Call['role']) => Till {
  const { db, callsOut } = services
  const { limits } = config
  const record = recordOf(config)
  const isCapped = limits.tokens !== null || limits.cost !== null
  const spent = cappedSpendingOf(db, run)
  const out = callsOut.get(run.owner) ?? new Set<CallOut>()
  callsOut.set(run.owner, out)

  function expectedOf(role: Call['role']): Amount | null {
    if (!isCapped || role === 'detector') return FREE
    const tally = spendingOf(db, run.id).spent[role]
    if (!tally) return null
    const { tokens, cost } = amountOf({ [role]: tally }, record)
    return { tokens: tokens / tally.calls, cost: cost / tally.calls }
  }

  /** False while the calls in flight may use up what is left. */
  function hasRoom(): boolean {
    if (!isCapped) return true
    const sofar = spent()
    const reached = capReached(sofar, limits)
    if (reached) job.interrupt(new Interruption(reached.message, reached.problem))
    job.signal.throwIfAborted()
    const expected = [...out].map((call) => call.expected)
    return expected.every((one) => one !== null) && !capReached(sumAmounts([sofar, ...expected]), limits)
  }

  function book(role: Call['role'], charge: Charge): void {
    addCallsOut(db, run.id, -1, Number(charge === 'unknown'))
    if (typeof charge === 'object') addSpending(db, run.id, role, false, tallyOf(charge))
  }

  return (role) => async () => {
    while (!hasRoom()) await Promise.race([...out].map(({ settled }) => settled))
    const { promise: settled, resolve } = Promise.withResolvers<void>()
    const call = { expected: expectedOf(role), settled }
    const release = (): void => {
      out.delete(call)
      resolve()
    }
    out.add(call)
    await writeProgress(db, () => addCallsOut(db, run.id, 1, 0)).catch((error) => {
      release()
      throw error
    })
    return (charge) => writeProgress(db, () => book(role, charge)).finally(release)
  }
}
