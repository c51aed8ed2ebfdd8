/** Long enough for a save dialog to be answered. */
const LINK_LIFETIME_MS = 10 * 60_000

/** Returns what to tell the user, or null when the desktop app's dialog was cancelled. */
export async function saveFile(file: File): Promise<string | null> {
  if (window.groundscope) {
    const path = await window.groundscope.saveFile(file.name, await file.arrayBuffer())
    return path && `Exported ${path}`
  }
  const link = Object.assign(document.createElement('a'), { href: URL.createObjectURL(file), download: file.name })
  link.click()
  setTimeout(() => URL.revokeObjectURL(link.href), LINK_LIFETIME_MS)
  return `Exported ${file.name}`
}
