import { type Prompt, STEPS } from '../../config/prompts.ts'

export const prompts = {
  chooseMark: {
    needs: ['query'],
    text: `Objects in the picture are outlined, each in its own colour. The tag that touches an outline and has its colour gives its number: {numbers}. If you also have the picture without outlines, read details from that one.

Choose the outline that fits what this query refers to. Left and right are as you see them. Where several are on the right object, take the one that holds all of it and little else.
Query: {query}
{evidence}
${STEPS} {answerRule}`,
  },
  answerOrLook: {
    text: 'End with a last line of the form "Answer: <number>". If the object has no outline, or only one that misses much of it, end instead with the two lines "Look for: <one to three plain nouns for it, separated by commas>" and "Answer: none".',
  },
} satisfies Record<string, Prompt>
