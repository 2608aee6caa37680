// Usage: node browser.mjs WIDTH HEIGHT
// Drives Chromium until SIGTERM. Each line that it reads is [command, argument] in JSON, and gets one line in answer.
import { spawn } from 'node:child_process'
import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { createInterface } from 'node:readline'

const [width, height] = process.argv.slice(2).map(Number)
const profile = mkdtempSync(`${tmpdir()}/queuescope-browser-`)
const flags = ['--headless', '--no-sandbox', '--disable-gpu', '--disable-background-networking', '--no-first-run', '--remote-debugging-pipe',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1', '--no-proxy-server', `--user-data-dir=${profile}`]
const browser = spawn('chromium', flags, { stdio: ['ignore', 'ignore', 'ignore', 'pipe', 'pipe'] })
browser.on('exit', () => {
  rmSync(profile, { recursive: true, force: true, maxRetries: 10 })
  process.exit(0)
})

const waiting = new Map()
const requested = new Set()
const faults = []
let unread = ''
browser.stdio[4].setEncoding('utf8').on('data', (text) => {
  const messages = (unread + text).split('\0')
  unread = messages.pop()
  for (const { id, result, method, params } of messages.map((each) => JSON.parse(each))) {
    if (method === 'Network.requestWillBeSent' && params.request.url.startsWith('http')) requested.add(params.request.url)
    if (method === 'Runtime.exceptionThrown') faults.push(params.exceptionDetails.exception?.description)
    if (method === 'Log.entryAdded' && params.entry.source === 'security') faults.push(params.entry.text)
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
const page = (method, params = {}) => call(method, params, sessionId)
for (const domain of ['Network', 'Runtime', 'Log']) await page(`${domain}.enable`)
await page('Emulation.setDeviceMetricsOverride', { width, height, deviceScaleFactor: 1, mobile: width < 600 })

const commands = {
  open: (url) => page('Page.navigate', { url }),
  evaluate: async (expression) => (await page('Runtime.evaluate', { expression, returnByValue: true }))?.result?.value,
  async click(selector) {
    const { x, y } = await commands.evaluate(`(({ x, y, width, height }) => ({ x: x + width / 2, y: y + height / 2 }))(
      document.querySelector(${JSON.stringify(selector)}).getBoundingClientRect())`)
    for (const type of ['mousePressed', 'mouseReleased']) await page('Input.dispatchMouseEvent', { type, x, y, button: 'left', clickCount: 1 })
  },
  type: (text) => page('Input.insertText', { text }),
  theme: (value) => page('Emulation.setEmulatedMedia', { features: [{ name: 'prefers-color-scheme', value }] }),
  async picture(path) {
    const clip = { x: 0, y: 0, width, height: await commands.evaluate('document.documentElement.scrollHeight'), scale: 1 }
    writeFileSync(path, (await page('Page.captureScreenshot', { clip, captureBeyondViewport: true })).data, 'base64')
  },
  requested: () => [...requested],
  faults: () => faults,
}
console.log('ready')
for await (const line of createInterface({ input: process.stdin })) {
  const [command, argument] = JSON.parse(line)
  console.log(JSON.stringify([await commands[command](argument)]))
}
call('Browser.close', {})
