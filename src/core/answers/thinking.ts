/** Some templates open the block in the prompt, so only its closing tag is in the reply. An unclosed block is all thinking. */
export function splitThinking(content: string): { text: string; thinking: string } {
  const closing = [...content.matchAll(/<\/(?:think|thinking|thought)>/gi)].at(-1)
  const after = closing ? content.slice(closing.index + closing[0].length) : content
  const [text = '', ...unclosed] = after.split(/<(?:think|thinking|thought)>/i)
  const thinking = [content.slice(0, closing?.index ?? 0), ...unclosed]
    .join('\n')
    .replace(/<\/?(?:think|thinking|thought)>/gi, '')
  return { text: text.trim(), thinking: thinking.trim() }
}
