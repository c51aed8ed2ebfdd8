import { messageOf } from '../../../core/errors.ts'
import { serve } from '../../workers/serve.ts'

const WINDOWS_ADVICE =
  ' On Windows it needs the Microsoft Visual C++ runtime: install https://aka.ms/vs/17/release/vc_redist.x64.exe.'

// A runtime that cannot load fails each call with the reason. Imported as usual, it would only end this process.
const operations = import('./inference.ts').then(
  ({ createVisionOperations }) => createVisionOperations(),
  (error) =>
    new Error(`ONNX Runtime cannot load (${messageOf(error)}).${process.platform === 'win32' ? WINDOWS_ADVICE : ''}`),
)

serve(operations)
