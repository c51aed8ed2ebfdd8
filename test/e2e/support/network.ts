/** Delays every request of the page by so many milliseconds, also after a reload. Call it after the first `open`. */
export async function slowDown(page, latency = 80) {
  const wrap = (delay) => {
    const direct = window.fetch
    window.failing = null
    window.fetch = async (request) => {
      const fails = window.failing && request.url.includes(window.failing)
      await new Promise((resolve) => setTimeout(resolve, delay))
      if (fails && window.arrives) await direct(request)
      if (fails) throw new TypeError('Failed to fetch')
      return direct(request)
    }
  }
  await page.addInitScript(wrap, latency)
  await page.evaluate(wrap, latency)
}

/** After `slowDown`: requests whose address holds this text fail, until null is given or the page reloads. */
export const failRequests = (page, part, { arrives = false } = {}) =>
  page.evaluate((settings) => Object.assign(window, settings) && null, { failing: part, arrives })
