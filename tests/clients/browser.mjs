// Usage: node browser.mjs URL
// Shows a page in Chromium, and prints its state as a line of JSON each second until SIGTERM.
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { setTimeout as sleep } from 'node:timers/promises'

const profile = mkdtempSync(`${tmpdir()}/queuescope-browser-`)
const flags = ['--headless', '--no-sandbox', '--disable-gpu', '--disable-background-networking', '--no-first-run', '--remote-debugging-pipe',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server', '--window-size=1280,720', `--user-data-dir=${profile}`]
const browser = spawn('chromium', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] })
browser.on('exit', () => {
  rmSync(profile, { recursive: true, force: true, maxRetries: 10 })
  process.exit(0)
})

const waiting = new Map()
const requested = new Set()
let unread = ''
browser.stdio[4].on('data', (bytes) => {
  const messages = (unread + bytes).split('\0')
  unread = messages.pop()
  for (const { id, result, method, params } of messages.map((text) => JSON.parse(text))) {
    if (method === 'Network.requestWillBeSent') requested.add(new URL(params.request.url).origin)
    waiting.get(id)?.(result)
  }
})

function call(method, params, sessionId) {
  const id = waiting.size + 1
  browser.stdio[3].write(JSON.stringify({ id, method, params, sessionId }) + '\0')
  return new Promise((resolve) => waiting.set(id, resolve))
}

process.on('SIGTERM', () => call('Browser.close', {}))
const { targetId } = await call('Target.createTarget', { url: 'about:blank' })
const { sessionId } = await call('Target.attachToTarget', { targetId, flatten: true })
await call('Network.enable', {}, sessionId)
await call('Page.navigate', { url: process.argv[2] }, sessionId)
const expression = `({
  picture: document.images[0]?.naturalWidth ?? 0,
  grey: !!document.images[0] && getComputedStyle(document.images[0]).filter !== 'none',
  text: document.body?.innerText.trim(),
  scrolls: document.documentElement.scrollHeight > innerHeight + 8,
  controls: document.querySelectorAll('a, button, input').length })`
for (;;) {
  await sleep(1000)
  const { result } = (await call('Runtime.evaluate', { expression, returnByValue: true }, sessionId)) ?? {}
  console.log(JSON.stringify({ ...result?.value, origins: [...requested].filter((origin) => origin !== 'null') }))
}
