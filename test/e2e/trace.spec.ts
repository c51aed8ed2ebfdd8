import { readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { saveServer } from '../../src/engine/models/servers/saved-servers.ts'
import { answer, completion } from '../support/model-server.ts'
import { finishRun, writeCups } from '../support/seed.ts'
import { expect, expectAccessible, test } from './support/app.ts'
import { dragOnImage, onScreen } from './support/image.ts'

const HTML = '<img src=x onerror=alert(1)> is <i>white</i>'

test('a trace can be read by mouse and by keyboard', async ({ app, page }) => {
  app.models.intercept = ({ stage }) =>
    stage === 'describe' ? completion(HTML, { reasoning_content: 'Let me look.' }) : undefined
  const { runId } = await app.seed({ images: 1 })
  app.context.db.prepare('INSERT INTO segmentations VALUES (3, ?)').run('[[340,80,580,80,580,340]]')
  await app.open(`/sample/3?run=${runId}`)
  const labels = page.locator('.viewer .box-label:not([data-kind=other-object]):visible')
  const steps = page.getByRole('list', { name: 'Reasoning steps' })
  const litLabel = page.locator('.box-label[data-emphasis$=lit]')

  await test.step('the verdict and the texts, as text', async () => {
    await expect(page.getByRole('heading', { level: 1 })).toHaveText('the smaller <b>cup</b>')
    await expect(page.locator('.verdict-sentence')).toHaveText(
      'Lost at the choice: candidate 1 is the target, but the selector chose candidate 0.',
    )
    await expect(page.locator('.stage h2')).toHaveText([
      'caption',
      'concepts',
      'detect',
      'filter',
      'describe',
      'select',
    ])
    await expect(page.getByText(HTML)).toHaveCount(2)
    await expect(page.getByAltText('What the captioner saw of candidate 1')).toHaveAttribute('src', /marked/)
    await expect(page.getByAltText('What the captioner saw of candidate 1')).toHaveJSProperty('naturalWidth', 256)
    await expectAccessible(page)
  })

  await test.step('lists, steps and boxes light each other', async () => {
    await steps.getByRole('button', { name: 'Candidate 1' }).hover()
    await expect(litLabel).toHaveText('1 · cup 0.80')
    await page.locator('.candidate-row').first().hover()
    await expect(litLabel).toHaveText('Prediction: 0 · cup 0.90')
    await page.mouse.move(...(await onScreen(page, 460, 200)))
    await expect(page.locator('.candidate-row').nth(1)).toHaveAttribute('data-lit')
    await expect(steps.getByRole('button', { name: 'Candidate 1' })).toHaveAttribute('data-lit')
    await page.mouse.move(0, 0)
    await page.keyboard.press('j')
    await page.keyboard.press('j')
    await expect(litLabel).toHaveText('1 · cup 0.80')
    await page.getByRole('heading', { level: 1 }).click()
  })

  await test.step('layers', async () => {
    await expect(labels).toHaveText(['1', 'Ground truth', 'Prediction: 0'])
    for (const key of 'gpcd') await page.keyboard.press(key)
    await expect(labels).toHaveText(['suppressed by 0', 'too small'])
    await page.getByRole('button', { name: 'Mask' }).click()
    const isFilledAt = (x, y) =>
      page.locator('.mask-layer > path').evaluate((path, point) => path.isPointInFill(point), { x, y })
    expect([await isFilledAt(550, 120), await isFilledAt(360, 320)]).toEqual([true, false])
  })

  await test.step('zoom and pan', async () => {
    const frame = () => page.locator('.viewer-frame').boundingBox()
    const fitted = await frame()
    await page.mouse.move(...(await onScreen(page, 300, 200)))
    await page.mouse.wheel(0, -500)
    await expect.poll(async () => (await frame()).width).toBeGreaterThan(2 * fitted.width)
    const zoomed = await frame()
    await dragOnImage(page, [300, 200], [320, 200])
    await expect.poll(async () => (await frame()).x).toBeGreaterThan(zoomed.x + 40)
    await page.keyboard.press('Shift+ArrowDown')
    await expect.poll(async () => (await frame()).y).toBeLessThan(zoomed.y - 70)
    await page.keyboard.press('f')
    await expect.poll(frame).toEqual(fitted)
  })

  await test.step('raw calls', async () => {
    await page.getByRole('button', { name: /^Calls of the describe stage/ }).click()
    for (const text of ['A red outline marks one object', 'Let me look.', HTML, '1,000 tokens in, 10 out']) {
      await expect(page.getByRole('dialog')).toContainText(text)
    }
    await expectAccessible(page)
    await page.keyboard.press('Escape')
    await expect(page.getByRole('dialog')).toHaveCount(0)
  })

  await test.step('other samples', async () => {
    await page.getByRole('tab', { name: 'Stages' }).click()
    await page.keyboard.press('ArrowRight')
    await expect(page.locator('.verdict-sentence')).toContainText('the selector chose none')
    await page.keyboard.press('o')
    await page.setViewportSize({ width: 1920, height: 1080 })
    await expectAccessible(page)
    await page.getByRole('link', { name: /^saucer at the bottom/ }).click()
    await expect(page.locator('.verdict-sentence')).toContainText('Lost in detection')
  })
})

test('a what-if runs the later stages beside the original', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 1 })
  const stored = () => app.context.db.prepare('SELECT * FROM results JOIN traces USING (run_id, sample_id)').all()
  const before = stored()
  await app.open(`/sample/3?run=${runId}`)
  const tried = page.getByRole('region', { name: 'What-if' })
  const varied = async (changed) => {
    app.models.calls.length = 0
    await page.getByRole('button', { name: 'Try it' }).click()
    await expect(page.locator('.pair-stages')).toContainText(`Changed: ${changed}.`)
    return app.models.calls.map(({ stage }) => stage)
  }
  const reset = () => page.getByRole('button', { name: 'Reset' }).click()

  await page.locator('.stages').waitFor()
  await page.keyboard.press('w')
  await expect(page.getByRole('textbox', { name: 'Expression' })).toBeFocused()
  await page.getByRole('textbox', { name: 'Expression' }).fill('the cup on the right')
  expect(await varied('expression')).toEqual(['concepts', 'select'])
  await expect(page.getByRole('region', { name: 'Original' })).toContainText('Wrong pick')
  await expect(page.locator('.pair-stages')).toContainText('Not scored')
  await expect(tried).not.toContainText('Correct')
  await page.keyboard.press('ArrowRight')
  await expect(page.getByRole('textbox', { name: 'Expression' })).toHaveValue('cup with nothing in it')
  await page.keyboard.press('ArrowLeft')
  await page.getByText('These words mean the same object').click()
  expect(await varied('expression')).toEqual(['concepts', 'select'])
  await expect(tried).toContainText('Correct')
  await expectAccessible(page)

  await reset()
  await page.getByRole('textbox', { name: 'Concepts' }).fill(' ')
  await expect(page.getByText('With none here, they are taken from the expression.')).toBeVisible()
  await page.getByRole('button', { name: 'Try it' }).click()
  await expect(tried).toContainText('Wrong pick')

  await reset()
  await page.getByLabel('Description of candidate 1').fill('The small one.')
  expect(await varied('description 1')).toEqual(['select'])
  expect(app.models.calls[0].prompt).toContain('The small one.')

  await reset()
  await page.getByRole('textbox', { name: 'Concepts' }).fill('glass')
  await expect(page.getByLabel('Description of candidate 1')).toBeDisabled()
  expect(await varied('concepts')).toEqual(['detect', 'describe', 'describe', 'select'])

  await reset()
  await page.getByText('Models', { exact: true }).click()
  await page.getByRole('combobox', { name: 'Selector model' }).fill('contrary')
  expect(await varied('selector')).toEqual(['select'])
  await expect(tried).toContainText('Correct')
  await page.getByRole('button', { name: /Selector$/ }).click()
  await page.getByRole('option', { name: /Embedded/ }).click()
  await expect(page.getByText(/too small for the paper's method.*needs a real LLM/)).toBeAttached()

  await reset()
  await page.getByText('Prompts', { exact: true }).click()
  app.allowConsoleError(/status of 400/)
  await page.getByLabel('Template').fill('You are choosing {nonsense}')
  await page.keyboard.press('Control+Enter')
  await expect(page.getByRole('form', { name: 'What if' }).getByRole('alert')).toContainText('unknown placeholder')
  await page.getByLabel('Template').fill('You are choosing quickly.\n{primary}\nQuery: {query}')
  expect(await varied('select prompt')).toEqual(['select'])

  app.models.intercept = () => true
  await page.getByRole('textbox', { name: 'Expression' }).fill('a cup that takes for ever')
  await page.keyboard.press('Enter')
  await page.getByRole('button', { name: 'Stop' }).click()
  await expect(page.getByRole('progressbar')).toHaveCount(0)
  await expect(page.getByRole('form', { name: 'What if' }).getByRole('alert')).toHaveCount(0)

  // Each what-if takes over the call that the one before has left under way.
  for (const _ of [1, 2]) {
    app.models.calls.length = 0
    await page.getByRole('button', { name: 'Try it' }).click()
    await expect.poll(() => app.models.calls.length).toBe(1)
  }
  app.models.intercept = undefined
  await varied('expression, select prompt')
  await expect(page.getByRole('form', { name: 'What if' }).getByRole('alert')).toHaveCount(0)
  expect(stored()).toEqual(before)
})

test('a wait for a server shows, and Stop or a reload ends the work', { tag: '@window-only' }, async ({
  app,
  page,
}) => {
  const { runId } = await app.seed({ images: 1 })
  await app.open(`/sample/3?run=${runId}`)
  // In the window, the engine's answer that it has stopped can overtake the page's own abort.
  app.allowConsoleError(/status of 500.*traces\/ground/)
  const limited = answer(429, { error: { message: 'Slow down' } }, { 'retry-after': '300' })
  app.models.intercept = (call, response) => (call.stage === 'concepts' ? limited(call, response) : undefined)
  const jobsInEngine = () =>
    page.evaluate(async () => (await (await fetch('/rpc/jobs/list', { method: 'POST' })).json()).json)
  for (const end of [() => page.getByRole('button', { name: 'Stop' }).click(), () => page.reload()]) {
    await page.getByRole('tab', { name: 'What if' }).click()
    await page.getByRole('textbox', { name: 'Expression' }).fill('the cup on the right')
    await page.getByRole('button', { name: 'Try it' }).click()
    await expect(page.getByText(/Waiting \d+ s: 127.0.0.1:\d+ is limiting the rate of calls/)).toBeVisible()
    await end()
    await expect.poll(jobsInEngine).toEqual([])
  }
})

test('a sample opens with an oracle, a failed stage, no run or no image @long', async ({ app, page }) => {
  const { runId } = await app.seed({ images: 1 })
  const oracle = await finishRun(app.context, { name: 'diagnosis', from: runId, patches: [{ oracle: 'query' }] })
  app.models.intercept = ({ stage }) => (stage === 'select' ? completion('Reasoning', { finish: 'length' }) : undefined)
  const failed = await finishRun(app.context, {
    name: 'failed',
    from: runId,
    limit: 1,
    patches: [{ selector: { model: 'long', retries: 0 } }],
  })

  await app.open(`/sample/3?run=${oracle}`)
  await expect(page.locator('.verdict-line')).toContainText('Oracle')
  await app.open(`/sample/1?run=${failed}`)
  await expect(page.locator('[data-stage=select]')).toContainText('Failed here')
  await app.open(`/sample/2?run=${failed}`)
  await expect(page.getByText('“failed” does not hold this sample')).toBeVisible()

  rmSync(join(app.workspace, 'cups/cups-0.png'))
  await app.open('/sample/1')
  await expect(page.getByText('No run is chosen')).toBeVisible()
  await expect(page.getByText('The image is missing')).toBeVisible()
  await expect(page.locator('.box-label')).toHaveText('Ground truth')
  await expectAccessible(page)
})

test('an image dropped on any page is grounded @long', async ({ app, page }) => {
  await saveServer(app.context, {
    name: 'Local',
    baseUrl: app.models.baseUrl,
    key: { source: 'none' },
    concurrency: 4,
    prices: [],
  })
  await writeCups(join(app.workspace, 'mine'), { images: 1 })
  const drop = async (name, bytes) => {
    const dataTransfer = await page.evaluateHandle(
      ([name, bytes]) => {
        const transfer = new DataTransfer()
        transfer.items.add(new File([new Uint8Array(bytes)], name, { type: 'image/png' }))
        return transfer
      },
      [name, [...bytes]],
    )
    await page.dispatchEvent('main', 'dragover', { dataTransfer })
    await expect(page.getByText('Drop an image to ground it')).toBeVisible()
    await page.dispatchEvent('main', 'drop', { dataTransfer })
  }
  await app.open('/annotate')
  await page.getByRole('heading', { level: 1 }).waitFor()
  app.allowConsoleError(/status of 400/)
  await drop('notes.png', Buffer.from('words'))
  await expect(page.getByText(/Cannot read the image notes.png/)).toBeVisible()
  await page.getByRole('button', { name: 'Dismiss' }).click()

  await drop('100% mine.png', readFileSync(join(app.workspace, 'mine/cups-0.png')))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('100% mine.png')
  await page.getByLabel('Which object?').fill('left cup')
  await page.getByRole('button', { name: /Method$/ }).click()
  await page.getByRole('option', { name: 'Direct box' }).click()
  await page.getByRole('button', { name: /Captioner$/ }).click()
  await page.getByRole('option', { name: /Local/ }).click()
  await page.getByRole('combobox', { name: 'Captioner model' }).fill('scripted')
  await page.getByLabel('Which object?').focus()
  await expectAccessible(page)
  await page.keyboard.press('Enter')
  await expect(page.locator('.verdict-sentence')).toHaveText('The model gave a box.')
  await expect(page.locator('.box-label')).toHaveText('Prediction')
  await expect(page.getByRole('tab', { name: 'What if' })).toBeVisible()

  await page.getByRole('link', { name: 'Ground', exact: true }).click()
  await page.getByRole('link', { name: 'left cup' }).click()
  await page.getByRole('button', { name: 'Save as a sample' }).click()
  await page.getByRole('button', { name: 'Open its sample' }).click()
  await expect(page).toHaveURL(/\/sample\/\d+/)
})

test('an image can be chosen or pasted', async ({ app, page }) => {
  await writeCups(app.workspace)
  await app.open('/ground')
  const choosing = page.waitForEvent('filechooser')
  await page.getByRole('button', { name: 'Choose an image' }).click()
  await (await choosing).setFiles(join(app.workspace, 'cups-0.png'))
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('cups-0.png')

  await page.evaluate(
    (bytes) => {
      const clipboardData = new DataTransfer()
      clipboardData.items.add(new File([new Uint8Array(bytes)], 'pasted.png', { type: 'image/png' }))
      dispatchEvent(new ClipboardEvent('paste', { clipboardData }))
    },
    [...readFileSync(join(app.workspace, 'cups-1.png'))],
  )
  await expect(page.getByRole('heading', { level: 1 })).toHaveText('pasted.png')
})
