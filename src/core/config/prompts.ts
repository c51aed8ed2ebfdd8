const EXAMPLE_NOUNS =
  'person, woman, child, animal, pet, vehicle, furniture, seat, food, fruit, dish, drink, container, clothing, hat, toy, tool, device, screen, plant, sign, building'

const LIST_ONLY = 'Reply with the nouns alone, separated by commas. Ask no questions and add no comments.'

const COORDINATES =
  'Coordinates are [center_x, center_y, width, height], as fractions of the image. The origin is the bottom left corner: a larger center_x is further right, and a larger center_y is higher up.'

const STEPS =
  'Think in numbered steps, each on its own line that starts with "Reasoning Step 1:", "Reasoning Step 2:" and so on.'

/** `{name}` stands for a value. A replacement may use the placeholders of the template it replaces. */
export const DEFAULT_PROMPTS = {
  caption: 'Describe this image in a few sentences: the main objects, how they look and where they are.',

  concepts: `An object detector will search an image for the objects that a query involves. List the nouns it should search for: one for every object in the query, with near-synonyms and broader words (a child is also a person). Use the caption only to understand a vague query; take no nouns from it otherwise.
Nouns of the kind wanted: ${EXAMPLE_NOUNS}.
${LIST_ONLY}

Caption: Two children play on a lawn in front of a shed. One of them pulls a wagon.
Query: the little one pulling it
Nouns: child, kid, person, wagon, cart

Caption: {caption}
Query: {query}
Nouns:`,

  conceptsWithoutCaption: `An object detector will search an image for the subject of a query. List the nouns it should search for: the subject, with near-synonyms and broader words (a child is also a person).
Nouns of the kind wanted: ${EXAMPLE_NOUNS}.
${LIST_ONLY}

Query: toddler pulling a wagon
Nouns: toddler, child, kid, person

Query: {query}
Nouns:`,

  describe: `A red outline marks one object, detected as "{concept}" at {coordinates}; the rest of the image is blurred. ${COORDINATES}
Describe the marked object in detail: what it is, its colours and appearance, what it is doing, and what is next to it.`,

  describeAttentive: `A red outline marks one object, detected as "{concept}" at {coordinates}; the rest of the image is blurred. ${COORDINATES}
Describe the marked object. Say what it is, and above all describe {aspects}.`,

  merge: `Here are several independent descriptions of one object.
{descriptions}
Write one description that keeps what they agree on and leaves out what they dispute. Reply with that description alone.`,

  select: `You are choosing the object in an image that a query refers to. You cannot see the image, so rely on these notes.

Caption of the image: {caption}

Main candidates:
{primary}

Other candidates:
{others}

${COORDINATES}

Query: {query}

${STEPS} {answerRule}`,

  selectMarks: `The image shows objects in boxes, each with a number in its top left corner:
{candidates}

Choose the object that this query refers to.
Query: {query}

${STEPS} {answerRule}`,

  chooseMark: `Objects in the picture are outlined, each in its own colour. The tag that touches an outline and has its colour gives its number: {numbers}. If you also have the picture without outlines, read details from that one.

Choose the outline that fits what this query refers to. Left and right are as you see them. Where several are on the right object, take the one that holds all of it and little else.
Query: {query}
{evidence}
${STEPS} {answerRule}`,

  weighEvidence:
    'In the evidence, "detector" is how well an object detector finds that the candidate matches the query, and "check" is how likely a vision model thinks it that a crop of the candidate shows the query; both run from 0 to 1. Taken together, the evidence favours candidate {leader}.',

  answerOne:
    'End with a last line of the form "Answer: <number>", giving the number of the one candidate that fits best.',
  answerOneOrNone:
    'End with a last line of the form "Answer: <number>", giving the number of the one candidate that fits best, or "Answer: none" if no candidate fits.',
  answerOrLook:
    'End with a last line of the form "Answer: <number>". If the object has no outline, or only one that misses much of it, end instead with the two lines "Look for: <one to three plain nouns for it, separated by commas>" and "Answer: none".',
  answerSet:
    'The query may mean one object, several or none. End with a last line that lists every candidate it means, such as "Answer: 0, 3", or "Answer: none".',

  judge: `You are deciding whether one object in an image is what a query refers to. You cannot see the image, so rely on these notes.

Caption of the image: {caption}

The object:
{candidate}

${COORDINATES}

Query: {query}

${STEPS} End with a last line that is either "Answer: yes" or "Answer: no".`,

  oracleDescribe: `Caption of an image: {caption}
One object in it is referred to as: {query}
Write a short, natural description of that object that agrees with both. Reply with the description alone.`,

  direct:
    'Find "{query}" in this image. Reply with its bounding box alone, as [x1, y1, x2, y2], where x runs from 0 at the left edge to 1000 at the right, and y from 0 at the top to 1000 at the bottom.',

  checkQuestion: 'Does this image show "{query}"? Answer yes or no.',
  checkDescribe: 'Describe the main object in a few words.',
} as const

export type PromptName = keyof typeof DEFAULT_PROMPTS

const PLACEHOLDER = /\{(\w+)\}/g

export function placeholdersOf(template: string): string[] {
  return [...template.matchAll(PLACEHOLDER)].map((match) => match[1] as string)
}

/** One pass, so that braces inside a query or a reply stay text. */
export function fill(template: string, values: Record<string, string>): string {
  return template.replace(PLACEHOLDER, (whole, name: string) =>
    Object.hasOwn(values, name) ? `${values[name]}` : whole,
  )
}
