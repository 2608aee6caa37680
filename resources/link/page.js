// Shows the incident that this page's address names, and keeps it current.
'use strict'

/**
 * @typedef {object} Incident
 * @property {string} source
 * @property {boolean} isAcknowledged
 * @property {string} acknowledgedBy
 * @property {boolean} hasEnded
 * @property {string} expiresAt
 * @property {?string} html null while it is being drawn
 */

/** @type {Record<string, [string, string]>} A title and a text, by the case or the status that calls for them. */
const messages = {
  home: ['This is a Queuescope server', 'The link in a notice opens its incident here.'],
  keyless: ['This link has no key', 'A browser needs the whole link from the notice, with the part that begins with #key=.'],
  401: ['The key in this link is wrong', 'Open the whole link from the latest notice. Earlier links stop working when the server’s token is changed.'],
  404: ['This link has expired, or is not this server’s', 'A link works until a day after its incident ends, and while the server watches its source.'],
  410: ['This link has expired', 'Its incident ended more than a day ago.'],
  unreached: ['Queuescope is not answering', 'Trying again.'],
}

/** @param {string} id @returns {HTMLElement} */
const part = (id) => document.getElementById(id)
const main = document.querySelector('main')
const nameField = /** @type {HTMLInputElement} */ (part('name'))
const button = /** @type {HTMLButtonElement} */ (part('acknowledge'))

/** @type {?Incident} What is on show. */
let shown = null
let shownHtml = ''
/** When the figures on show came. */
let heardAt = 0
let isLost = false
let timer = 0
/** Counts the questions, so that a late answer is dropped. */
let asked = 0

/** It stands after the #, which a browser sends to no server or proxy. @returns {string} */
const key = () => /[#&]key=(\w+)/.exec(location.hash)?.[1] ?? ''

/**
 * @param {RequestInit} options
 * @returns {Promise<{status: number, body: any}>} with status 0 where Queuescope gave no answer
 */
async function request(options) {
  const abort = new AbortController()
  setTimeout(() => abort.abort(), 8000)
  try {
    const response = await fetch('incident' + location.search, { ...options, headers: { Authorization: 'Bearer ' + key() }, signal: abort.signal })
    return { status: response.status, body: await response.json() }
  } catch {
    return { status: 0, body: null }
  }
}

/** Hides it if there is no text. @param {string} id @param {string} text */
function write(id, text) {
  // A screen reader would read it out again.
  if (part(id).textContent !== text) part(id).textContent = text
  part(id).hidden = !text
}

/** In place of the incident. @param {string|number} which */
function showMessage(which) {
  const [title, text] = messages[which]
  shown = null
  shownHtml = main.innerHTML = ''
  for (const id of ['standing', 'ended']) write(id, '')
  write('messageTitle', title)
  write('messageText', text)
  part('message').hidden = false
  part('take').hidden = part('public').hidden = true
  document.title = title
}

/** Keeps what the reader has unfolded, focused or selected. @param {string} html */
function showBody(html) {
  if (!getSelection().isCollapsed && main.contains(getSelection().anchorNode)) return
  heardAt = Date.now()
  if (html === shownHtml) return
  const folds = () => [...main.querySelectorAll('details > summary')]
  const before = folds().map((fold) => ({ text: fold.textContent, isOpen: fold.parentElement.open, hasFocus: fold === document.activeElement }))
  shownHtml = main.innerHTML = html
  for (const fold of folds()) {
    const place = before.findIndex((each) => each.text === fold.textContent)
    if (place < 0) continue
    const [{ isOpen, hasFocus }] = before.splice(place, 1)
    fold.parentElement.open = isOpen
    if (hasFocus) fold.focus({ preventScroll: true })
  }
}

/** @param {Incident} incident */
function showIncident(incident) {
  shown = incident
  const taken = 'Acknowledged' + (incident.acknowledgedBy && ' by ' + incident.acknowledgedBy)
  write('standing', incident.isAcknowledged ? taken : incident.hasEnded ? '' : 'Not acknowledged')
  part('standing').classList.toggle('taken', incident.isAcknowledged)
  write('ended', incident.hasEnded ? `This incident has ended. This link works until ${incident.expiresAt}.` : '')
  part('take').hidden = incident.hasEnded || incident.isAcknowledged
  document.title = `${incident.hasEnded ? 'Ended incident' : 'Incident'} on ${incident.source}`
  if (incident.html === null) {
    write('messageTitle', 'Opening the incident…')
    write('messageText', '')
    return
  }
  showBody(incident.html)
  part('message').hidden = true
  part('public').hidden = false
}

function showAge() {
  const seconds = Math.round((Date.now() - heardAt) / 1000)
  const age = seconds < 120 ? `${seconds} s` : seconds < 7200 ? `${Math.round(seconds / 60)} min` : `${Math.round(seconds / 3600)} h`
  const since = new Date(heardAt).toLocaleTimeString()
  const why = !shownHtml || shown.hasEnded ? ''
    : isLost ? `Queuescope is not answering. This page is as it was at ${since}.`
    : seconds > 20 ? `This page is as it was at ${since}.` : ''
  write('outdated', why)
  document.body.classList.toggle('outdated', !!why)
  write('updated', `Updated ${age} ago.`)
}

async function refresh() {
  clearTimeout(timer)
  const turn = ++asked
  if (!new URLSearchParams(location.search).has('source')) return showMessage('home')
  if (!key()) return showMessage('keyless')
  const { status, body } = await request({})
  if (turn !== asked) return
  isLost = status !== 200
  if (status === 200) showIncident(body)
  else if (status in messages) showMessage(status)
  else if (!shown) showMessage('unreached')
  showAge()
  if (status in messages || document.hidden) return
  timer = setTimeout(refresh, isLost ? 2000 : body.html === null ? 250 : body.hasEnded ? 30000 : 4000)
}

/** @param {SubmitEvent} event */
async function acknowledge(event) {
  event.preventDefault()
  button.disabled = true
  write('takeProblem', '')
  const { status, body } = await request({ method: 'POST', body: JSON.stringify({ by: nameField.value }) })
  button.disabled = false
  if (status === 200) withStorage((storage) => storage.setItem('name', nameField.value))
  else write('takeProblem', body?.error ? `Not acknowledged: ${body.error}.` : 'Queuescope did not answer. Try again.')
  clearTimeout(timer)
  timer = setTimeout(refresh, 200)
}

/** A browser may forbid storage, and the name is then typed each time. @param {(storage: Storage) => void} use */
function withStorage(use) {
  try {
    use(localStorage)
  } catch {}
}

withStorage((storage) => (nameField.value = storage.getItem('name') ?? ''))
write('command', `queuescope '${(location.origin + location.pathname + location.search).replaceAll("'", '%27')}'`)
part('take').addEventListener('submit', acknowledge)
addEventListener('hashchange', refresh)
document.addEventListener('visibilitychange', () => {
  showAge()
  if (!document.hidden) refresh()
})
setInterval(showAge, 1000)
refresh()
