export interface Preset {
  name: string
  baseUrl: string
  /** Absent where the server needs no key. */
  keyVariable?: string
  concurrency: number
  hint?: string
}

export const PRESETS: readonly [Preset, ...Preset[]] = [
  { name: 'OpenAI', baseUrl: 'https://api.openai.com/v1', keyVariable: 'OPENAI_API_KEY', concurrency: 8 },
  {
    name: 'Anthropic',
    baseUrl: 'https://api.anthropic.com/v1',
    keyVariable: 'ANTHROPIC_API_KEY',
    concurrency: 4,
    hint: 'It ignores the seed, and takes a temperature above 1 as 1.',
  },
  {
    name: 'Gemini',
    baseUrl: 'https://generativelanguage.googleapis.com/v1beta/openai',
    keyVariable: 'GEMINI_API_KEY',
    concurrency: 4,
    hint: 'A run waits out the limit per minute, and pauses at the limit per day.',
  },
  {
    name: 'DeepSeek',
    baseUrl: 'https://api.deepseek.com',
    keyVariable: 'DEEPSEEK_API_KEY',
    concurrency: 8,
    hint: 'Its model names move to newer models over time. Each trace records the one that answered.',
  },
  { name: 'OpenRouter', baseUrl: 'https://openrouter.ai/api/v1', keyVariable: 'OPENROUTER_API_KEY', concurrency: 8 },
  { name: 'vLLM', baseUrl: 'http://127.0.0.1:8000/v1', concurrency: 16 },
  {
    name: 'Ollama',
    baseUrl: 'http://127.0.0.1:11434/v1',
    concurrency: 1,
    hint: 'Ollama cuts a long prompt, which fails that sample. Give it a context of 8,192 tokens or more.',
  },
  {
    name: 'llama.cpp',
    baseUrl: 'http://127.0.0.1:8080/v1',
    concurrency: 1,
    hint: 'To take images, llama-server needs --mmproj. Its default port is moving from 8080 to 9931.',
  },
  { name: 'LM Studio', baseUrl: 'http://127.0.0.1:1234/v1', concurrency: 1 },
  { name: 'Other', baseUrl: '', concurrency: 4, hint: 'Any server with the OpenAI chat API.' },
]
