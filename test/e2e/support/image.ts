/** Where a pixel of a 600 x 400 image is on the screen. */
export async function onScreen(page, x, y) {
  const frame = await page.locator('.viewer-frame').first().boundingBox()
  return [frame.x + (x * frame.width) / 600, frame.y + (y * frame.height) / 400]
}

export async function dragOnImage(page, from, to) {
  await page.mouse.move(...(await onScreen(page, ...from)))
  await page.mouse.down()
  await page.mouse.move(...(await onScreen(page, ...to)), { steps: 3 })
  await page.mouse.up()
}
