// Usage: node graphile-worker.mjs URL [QUEUE]
// Leaves the task `emails` with 6 ready jobs, 2 scheduled, 1 running and 1 failed, and holds the running one until SIGTERM.
// With QUEUE, the running and the ready ones are all in that named queue.
import { Logger, makeWorkerUtils, run, runOnce } from 'graphile-worker'

const options = { connectionString: process.argv[2], logger: new Logger(() => () => {}), noHandleSignals: true }
const utils = await makeWorkerUtils(options)
await utils.migrate()
await utils.addJob('emails', { fails: true }, { maxAttempts: 1 })
await utils.addJob('emails', {})
const emails = (payload) => (payload.fails ? Promise.reject(new Error('mailbox full')) : undefined)
await runOnce({ ...options, taskList: { emails } })

const queueName = process.argv[3]
await utils.addJob('emails', {}, { queueName })
await new Promise((taken) => run({ ...options, concurrency: 1, taskList: { emails: () => new Promise(taken) } }))
for (let n = 0; n < 6; n++) await utils.addJob('emails', { n }, { priority: n % 3, queueName: queueName ?? (n < 2 ? 'serial' : undefined) })
for (let n = 0; n < 2; n++) await utils.addJob('emails', { n }, { runAt: new Date(Date.now() + 86_400_000) })
console.log('started')
