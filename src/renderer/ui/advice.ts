import type { RunSummary } from '../../contract/runs.ts'
import type { Advice } from '../../core/errors.ts'
import { withAdvice } from '../../core/errors.ts'

const NO_SHELL_VARIABLES =
  "An app started from Finder, the Dock or a desktop's menu does not get your shell's variables. Type the key under Settings, or start Groundscope from a terminal."

const ADVICE: Advice = {
  failed: null,
  'invalid-input': null,
  stopped: null,
  'cap-reached': () => 'Raise it to go on.',
  'server-fault': null,
  'address-changed': null,
  'method-retired': () => 'Choose “New run from this…” in its menu.',
  'key-variable-unset': () => (window.groundscope ? NO_SHELL_VARIABLES : 'Or type the key under Settings.'),
  'key-in-keychain': () => 'Enter it again under Settings.',
  'key-forgotten': () => 'Enter it again under Settings.',
  'key-unreadable': () => 'Unlock the keychain, or enter the key again under Settings.',
  'unknown-detector': () => 'Choose one of them.',
  'model-without-server': ({ role }) => `Choose the ${role}'s server.`,
  'server-without-model': ({ role }) => `Choose the ${role}'s model.`,
  'price-missing': () => "Add the model's price to its server under Settings, or empty the cap.",
  'paper-servers-missing': () => 'Choose a server for the captioner and for the reasoner.',
  'weights-missing': () => 'Download them under Settings.',
  'device-unusable': () => 'See Device under Settings, or choose the CPU.',
  'image-missing': () => 'Link its folder on the Datasets page.',
  'export-too-large': () => 'Narrow the filter, and export it in parts.',
  'convention-needed': () => 'Choose the box convention.',
  'mapping-needed': null,
  'dataset-needed': () => 'Say where those are, or choose the dataset that it answers.',
  misread: null,
  'weights-changed': () => 'Bring the first weights back and resume, or start a new run that asks again.',
  'samples-in-use': () => 'Under another name, both are kept.',
  'workspace-claimed': () => 'Close it there first.',
  'workspace-damaged': () =>
    window.groundscope
      ? 'Choose “Recover this workspace” in the File menu.'
      : 'Stop the server, and run "groundscope recover".',
  'not-callable': () => 'Export its probes, let your model answer them, and import the answers.',
  'paraphraser-needed': () => 'Choose a server for it.',
  'run-exists': () => 'Choose another name.',
}

/** An error's message, and what to do about it in the app. */
export function explained(error: unknown): string {
  return withAdvice(ADVICE, error)
}

export function pauseInWords({ pauseReason, pauseProblem }: RunSummary): string {
  return explained({ message: pauseReason, problem: pauseProblem })
}
