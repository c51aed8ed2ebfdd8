// Any text, for pdfLaTeX with amssymb and the base fonts alone.

const paired = (signs: string, commands: string, wrap: (command: string) => string): [string, string][] =>
  [...signs].map((sign, index) => [sign, wrap(commands.split(' ')[index] as string)])
const math = (command: string): string => `$${command}$`
const symbol = (command: string): string => math(`\\${command}`)

const WORDS = new Map([
  ...paired('&%#_{}', '& % # _ { }', (sign) => `\\${sign}`),
  ...paired('\\~^<>|', 'backslash asciitilde asciicircum less greater bar', (name) => `\\text${name}{}`),
  // After a line break, a bracket or a star would be read as its argument.
  ...paired('[*', '[ *', (sign) => `{${sign}}`),
  ...paired('"“”‘’–—…¿¡', "'' `` '' ` ' -- --- \\dots{} ?` !`", (text) => text),
  ...paired('ßæÆœŒøØłŁı', 'ss ae AE oe OE o O l L i', (name) => `\\${name}{}`),
  ...paired(
    'αβγδεϵζηθικλμµνξπρσςτυφϕχψωΓΔΘΛΞΠΣΥΦΨΩ',
    'alpha beta gamma delta varepsilon epsilon zeta eta theta iota kappa lambda mu mu nu xi pi rho sigma varsigma tau upsilon varphi phi chi psi omega Gamma Delta Theta Lambda Xi Pi Sigma Upsilon Phi Psi Omega',
    symbol,
  ),
  ...paired('οΑΒΕΖΗΙΚΜΝΟΡΤΧ', 'o A B E Z H I K M N O P T X', (letter) => letter),
  ...paired(
    '$≥≤≠≈≡∼±∓×÷·•→←↔↑↓⇒⇐∞∈∉∩∪⊂⊆∅∑∏∂∇∆√∝⊕⊗†‡§¶✓✔★☆ℓ',
    '$ geq leq neq approx equiv sim pm mp times div cdot bullet rightarrow leftarrow leftrightarrow uparrow downarrow Rightarrow Leftarrow infty in notin cap cup subset subseteq emptyset sum prod partial nabla Delta surd propto oplus otimes dagger ddagger S P checkmark checkmark bigstar star ell',
    symbol,
  ),
  ...paired('−°′✗⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻', '- ^\\circ ^\\prime \\times ^0 ^1 ^2 ^3 ^4 ^5 ^6 ^7 ^8 ^9 ^+ ^-', math),
  ...paired('₀₁₂₃₄₅₆₇₈₉', '_0 _1 _2 _3 _4 _5 _6 _7 _8 _9', math),
])

const ACCENTS = new Map(
  paired(
    '\u0300\u0301\u0302\u0303\u0304\u0306\u0307\u0308\u030a\u030b\u030c\u0323\u0327',
    '` \' ^ ~ = u . " r H v d c',
    (name) => `\\${name}`,
  ),
)

function signOf(sign: string): string {
  const known = WORDS.get(sign)
  if (known !== undefined) return known
  if (/[ -~]/.test(sign)) return sign
  const [, letter, mark = ''] = /^([a-z])(.)$/i.exec(sign.normalize('NFD')) ?? []
  if (ACCENTS.has(mark)) return `${ACCENTS.get(mark)}{${letter === 'i' ? '\\i' : letter}}`
  return `{[}U+${sign.codePointAt(0)?.toString(16).toUpperCase().padStart(4, '0')}]`
}

/** In characters, counting those that are written as their codes. */
export function printedLength(text: string): number {
  return [...text].reduce((length, sign) => length + (signOf(sign).includes('U+') ? 8 : 1), 0)
}

/**
 * A character that those fonts lack is written as its code, such as [U+732B]. A word of more letters than `longest` may
 * break after its punctuation, and after so many letters.
 */
export function latexText(text: string, longest = Number.POSITIVE_INFINITY): string {
  const words = text
    .normalize('NFC')
    .replace(/(?<=^|[\s(])"/g, '“')
    .replace(/\p{Cf}|\ufe0f/gu, '')
    .split(/[\s\p{Cc}]+/u)
  const written = words.filter(Boolean).map((word) => {
    const signs = [...word].map(signOf)
    if (printedLength(word) <= longest) return signs.join('')
    let unbroken = 0
    const withBreak = (sign: string, index: number): string => {
      if (index === signs.length - 1 || (++unbroken < longest && !/[_/=&,\]]$/.test(sign))) return sign
      unbroken = 0
      return `${sign}\\allowbreak{}`
    }
    return signs.map(withBreak).join('')
  })
  // Two hyphens would join into a dash.
  return text.includes('--') ? written.join(' ').replace(/-(?=-)/g, '-{}') : written.join(' ')
}
