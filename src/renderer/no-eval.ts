import { z } from 'zod'

// Before any schema is built: zod would otherwise probe for eval, which the content policy reports.
z.config({ jitless: true })
