import type { MiddlewareHandler } from 'hono'
import { secureHeaders } from 'hono/secure-headers'

const SELF = ["'self'"]
const NONE = ["'none'"]

export function securityHeaders(): MiddlewareHandler {
  return secureHeaders({
    strictTransportSecurity: false,
    // On a custom scheme this header kills Electron's main process.
    originAgentCluster: false,
    // With no referrer at all, browsers may send "Origin: null" on the page's own requests.
    referrerPolicy: 'same-origin',
    contentSecurityPolicy: {
      defaultSrc: NONE,
      scriptSrc: SELF,
      styleSrc: SELF,
      fontSrc: SELF,
      connectSrc: SELF,
      imgSrc: [...SELF, 'blob:'],
      baseUri: NONE,
      formAction: NONE,
      frameAncestors: NONE,
    },
  })
}
