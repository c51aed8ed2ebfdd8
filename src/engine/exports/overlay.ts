import type { Trace } from '../../core/agent/trace.ts'
export async function saveOverlay(_job: { path: string; trace: Trace; out: string }): Promise<void> {}
