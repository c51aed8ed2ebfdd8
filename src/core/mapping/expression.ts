/** The expression inside a prompt: between `ref` tags, or after the words that VLM-R1 and its like put before it. */
export function expressionIn(prompt: string): string {
  const found = /<ref>(.*?)<\/ref>/s.exec(prompt) ?? /sentence\sdescribes:(.*?)\.?\s*$/s.exec(prompt)
  return (found?.[1] ?? prompt.replace(/^<image>/, '')).trim()
}
