// The gallery of a page to send. Without it the page still shows everything but a series' earlier steps.
const form = document.querySelector('form')
const cards = [...document.querySelectorAll('.samples > li')].map((element) => ({
  element,
  facets: JSON.parse(element.dataset.facets),
  text: [...element.querySelectorAll('h3, pre')].map(({ textContent }) => textContent.toLowerCase()).join(' '),
}))

function applyFilters() {
  const chosen = [...form.querySelectorAll('select')].filter(({ value }) => value)
  const words = form.querySelector('[type=search]').value.toLowerCase().split(/\s+/)
  for (const { element, facets, text } of cards) {
    const passes = chosen.every(({ name, value }) => facets[name].includes(value))
    element.hidden = !passes || !words.every((word) => text.includes(word))
  }
  const shown = cards.filter(({ element }) => !element.hidden).length
  document.querySelector('[role=status]').textContent = `${shown} of ${cards.length} shown`
}

function showStep({ value, dataset }) {
  form.querySelector('output').textContent = JSON.parse(dataset.labels)[value]
  for (const key of document.querySelectorAll('.key[data-step]'))
    key.toggleAttribute('data-off', key.dataset.step !== value)
  for (const { element } of cards) {
    const isOpen = element.querySelector('details[open]:not([data-off])') !== null
    for (const part of element.querySelectorAll('[data-step]')) {
      part.toggleAttribute('data-off', part.dataset.step !== value)
      if (part.matches('details')) part.open = isOpen
    }
  }
}

if (form) {
  form.addEventListener('submit', (event) => event.preventDefault())
  form.addEventListener('input', ({ target }) => (target.type === 'range' ? showStep(target) : applyFilters()))
  for (const link of document.querySelectorAll('[data-finding]')) {
    link.addEventListener('click', () => {
      for (const field of form.querySelectorAll('select, [type=search]'))
        field.value = field.name === 'Finding' ? link.dataset.finding : ''
      applyFilters()
    })
  }
  for (const { element } of cards)
    element.querySelector('svg').addEventListener('click', () => element.classList.toggle('large'))
  applyFilters()
}
