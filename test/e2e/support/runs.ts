export const card = (page, name) => page.getByRole('rowgroup', { name, exact: true })
export const estimate = (page) => page.getByRole('dialog').getByRole('status')

export async function choose(page, label, option) {
  await page
    .getByRole('dialog')
    .getByRole('button', { name: new RegExp(`${label}$`) })
    .click()
  await page.getByRole('option', { name: option }).click()
}

export async function chooseModel(page, role, model) {
  await page.getByRole('combobox', { name: `${role} model` }).fill(model.slice(0, 3))
  await page.getByRole('option', { name: model }).click()
}

export async function fromMenu(page, run, item) {
  await page.getByRole('button', { name: `More for ${run}` }).click()
  await page.getByRole('menuitem', { name: item }).click()
}
