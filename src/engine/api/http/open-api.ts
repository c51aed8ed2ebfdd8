import { oc } from '@orpc/contract'
import { OpenAPIGenerator } from '@orpc/openapi'
import { ZodToJsonSchemaConverter } from '@orpc/zod/zod4'
import manifest from '../../../../package.json' with { type: 'json' }
import { LABELS_HEADER } from '../../../contract/labels-header.ts'
import { STABLE_API } from '../../../contract/stable.ts'

export function openApiDocument(): Promise<object> {
  const described = Object.entries(STABLE_API).map(([path, { procedure, summary, reply }]) => {
    const { inputSchema } = procedure['~orpc']
    const route = oc.route({ path: `/${path}`, operationId: path.replaceAll('/', '.'), summary }).output(reply)
    return [path, inputSchema ? route.input(inputSchema) : route]
  })
  const generator = new OpenAPIGenerator({ schemaConverters: [new ZodToJsonSchemaConverter()] })
  return generator.generate(Object.fromEntries(described), {
    info: {
      title: 'Groundscope',
      version: manifest.version,
      description: `With the header "${LABELS_HEADER}: corrected", figures, filters and new runs use the corrected labels.`,
    },
    servers: [{ url: '/api' }],
    security: [{ token: [] }],
    components: { securitySchemes: { token: { type: 'http', scheme: 'bearer' } } },
  })
}
