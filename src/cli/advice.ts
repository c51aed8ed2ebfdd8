import type { Advice } from '../core/errors.ts'
import { withAdvice } from '../core/errors.ts'
import { mappingAdvice } from './mapping-options.ts'

const nameVariable = (): string => 'Name an environment variable for it, with apiKeyEnv in the config.'

const ADVICE: Advice = {
  failed: null,
  'invalid-input': null,
  stopped: null,
  'cap-reached': ({ limit }) => `Raise it with --set limits.${limit}=N.`,
  'server-fault': ({ server }) => `If it has moved, resume with --moved ${server}=NEW_URL.`,
  'address-changed': () => 'If it is the same server at a new address, use --moved OLD_URL=NEW_URL.',
  'method-retired': () =>
    'Start a new run with "groundscope run --from RUN --name NEW". See "Upgrade steps" in CHANGELOG.md.',
  'key-variable-unset': null,
  'key-in-keychain': nameVariable,
  'key-forgotten': nameVariable,
  'key-unreadable': nameVariable,
  'unknown-detector': () => 'For another, set detector.url.',
  'model-without-server': ({ role }) => `Set ${role}.baseUrl to the server that has it.`,
  'server-without-model': ({ role }) => `Set ${role}.model.`,
  'price-missing': ({ role }) => `Set ${role}.price, such as {"input": 0.3, "output": 1.2} per million tokens.`,
  'paper-servers-missing': () => 'Set captioner.baseUrl and reasoner.baseUrl.',
  'weights-missing': ({ model }) => `Run: groundscope models download ${model}`,
  'device-unusable': ({ device }) =>
    `${['cuda', 'tensorrt'].includes(device) ? '"groundscope install cuda" gets the provider. ' : ''}Or set device=cpu.`,
  'image-missing': () => 'Link its folder with "groundscope import images".',
  'export-too-large': null,
  'convention-needed': () => 'Declare the box convention with --box, after a look at --preview DIR.',
  'mapping-needed': mappingAdvice,
  'dataset-needed': () => 'Name the dataset that it answers with --dataset, or map image, expression and truth_xyxy.',
  misread: ({ section, better }) =>
    section
      ? `To read the stored replies so, at no cost, resume with --set ${section}.box=${better.box}. To keep yours, resume with --set ${section}.keepBox=true.`
      : `To read them so, add --box ${better.box}. To keep yours, add --keep-box.`,
  'weights-changed': () =>
    'Bring the first weights back and resume, or start a new run with --fresh. To go on with both, under a label, resume with --set allowMixedWeights=true.',
  'samples-in-use': ({ freeName }) =>
    `To keep both, give another --name, such as "${freeName}". To change them, add --replace to "import dataset".`,
  'workspace-claimed': ({ host }) => `Close it there. If Groundscope no longer runs on ${host}, add --take-over.`,
  'workspace-damaged': () => 'Run "groundscope recover" to get it back, with the work that was saved in it.',
  'not-callable': () =>
    'Write the probes with "groundscope probe RUN --export FOLDER", let your model answer them, and read that with --answers FILE.',
  'paraphraser-needed': () => 'Name one with --paraphraser MODEL@URL.',
  'run-exists': () => 'Resume it, or choose another name.',
}

/** An error's message, and what to do about it in a terminal. */
export function explained(error: unknown): string {
  return withAdvice(ADVICE, error)
}
