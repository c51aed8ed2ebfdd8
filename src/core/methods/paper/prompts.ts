import { type Prompt, STEPS } from '../../config/prompts.ts'

const EXAMPLE_NOUNS =
  'person, woman, child, animal, pet, vehicle, furniture, seat, food, fruit, dish, drink, container, clothing, hat, toy, tool, device, screen, plant, sign, building'

const LIST_ONLY = 'Reply with the nouns alone, separated by commas. Ask no questions and add no comments.'

const COORDINATES =
  'Coordinates are [center_x, center_y, width, height], as fractions of the image. The origin is the bottom left corner: a larger center_x is further right, and a larger center_y is higher up.'

export const prompts = {
  caption: { text: 'Describe this image in a few sentences: the main objects, how they look and where they are.' },

  // Concepts from the caption alone are a fair ablation: the selector still gets the query.
  concepts: {
    needs: ['query|caption'],
    text: `An object detector will search an image for the objects that a query involves. List the nouns it should search for: one for every object in the query, with near-synonyms and broader words (a child is also a person). Use the caption only to understand a vague query; take no nouns from it otherwise.
Nouns of the kind wanted: ${EXAMPLE_NOUNS}.
${LIST_ONLY}

Caption: Two children play on a lawn in front of a shed. One of them pulls a wagon.
Query: the little one pulling it
Nouns: child, kid, person, wagon, cart

Caption: {caption}
Query: {query}
Nouns:`,
  },

  conceptsWithoutCaption: {
    needs: ['query'],
    text: `An object detector will search an image for the subject of a query. List the nouns it should search for: the subject, with near-synonyms and broader words (a child is also a person).
Nouns of the kind wanted: ${EXAMPLE_NOUNS}.
${LIST_ONLY}

Query: toddler pulling a wagon
Nouns: toddler, child, kid, person

Query: {query}
Nouns:`,
  },

  describe: {
    text: `A red outline marks one object, detected as "{concept}" at {coordinates}; the rest of the image is blurred. ${COORDINATES}
Describe the marked object in detail: what it is, its colours and appearance, what it is doing, and what is next to it.`,
  },

  describeAttentive: {
    text: `A red outline marks one object, detected as "{concept}" at {coordinates}; the rest of the image is blurred. ${COORDINATES}
Describe the marked object. Say what it is, and above all describe {aspects}.`,
  },

  merge: {
    needs: ['descriptions'],
    text: `Here are several independent descriptions of one object.
{descriptions}
Write one description that keeps what they agree on and leaves out what they dispute. Reply with that description alone.`,
  },

  select: {
    needs: ['query', 'primary'],
    text: `You are choosing the object in an image that a query refers to. You cannot see the image, so rely on these notes.

Caption of the image: {caption}

Main candidates:
{primary}

Other candidates:
{others}

${COORDINATES}

Query: {query}

${STEPS} {answerRule}`,
  },

  judge: {
    needs: ['query', 'candidate'],
    text: `You are deciding whether one object in an image is what a query refers to. You cannot see the image, so rely on these notes.

Caption of the image: {caption}

The object:
{candidate}

${COORDINATES}

Query: {query}

${STEPS} End with a last line that is either "Answer: yes" or "Answer: no".`,
  },

  oracleDescribe: {
    needs: ['query'],
    text: `Caption of an image: {caption}
One object in it is referred to as: {query}
Write a short, natural description of that object that agrees with both. Reply with the description alone.`,
  },
} satisfies Record<string, Prompt>
