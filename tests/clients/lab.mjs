// Usage: node lab.mjs SYSTEM URL install|worker|producer KNOBS
// The fault lab's application, on pg-boss or Graphile Worker. It reads the JSON file KNOBS five times a second.
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import pg from 'pg'

const [system, url, role, knobsFile] = process.argv.slice(2)
const connectionString = `${url}?application_name=shop-${role}`
const kinds = ['mail', 'invoice', 'report']
const random = (n) => Math.floor(Math.random() * n)
const ignore = () => {}

let knobs
function readKnobs() {
  try {
    knobs = JSON.parse(readFileSync(knobsFile, 'utf8'))
  } catch {
    // It is being written.
  }
}
readKnobs()
setInterval(readKnobs, 200)
// The application outlives whatever the lab does to its database.
process.on('uncaughtException', ignore).on('unhandledRejection', ignore)

const pool = new pg.Pool({ connectionString, max: 12 }).on('error', ignore)

async function inTransaction(statements, holdMs) {
  const client = await pool.connect()
  try {
    await client.query('BEGIN')
    for (const statement of statements) await client.query(statement)
    await sleep(holdMs ?? 0)
    await client.query('COMMIT')
  } finally {
    await client.query('ROLLBACK').catch(ignore)
    client.release()
  }
}

async function handle(kind, job) {
  await pool.query('SELECT sum(total) FROM orders WHERE customer = $1', [job.customer])
  await pool.query('UPDATE orders SET total = total + 1 WHERE id = $1', [job.order])
  await sleep(60 + random(80))
  const fault = knobs[kind] ?? knobs.every
  if (!fault || (fault.tenant && fault.tenant !== job.tenant) || Math.random() >= (fault.share ?? 1)) return
  if (fault.sql) await inTransaction(fault.shuffle && random(2) ? fault.sql.toReversed() : fault.sql, fault.hold)
  await sleep(fault.sleep ?? 0)
  if (fault.error) throw new Error(fault.error[random(fault.error.length)].replaceAll('#', () => random(250)))
}

const libraries = {
  async 'pg-boss'() {
    const { PgBoss } = await import('pg-boss-12.30')
    const boss = new PgBoss({ connectionString, schedule: false, supervise: role === 'worker', superviseIntervalSeconds: 2, monitorIntervalSeconds: 2 })
    await boss.on('error', ignore).start()
    return {
      install: async () => {
        for (const kind of kinds) await boss.createQueue(kind, knobs.queue ?? {})
      },
      send: (kind, job, options) => boss.send(kind, job, options),
      work: async () => {
        for (const kind of kinds) {
          for (let n = 0; n < (knobs.slots ?? 4); n++) await boss.work(kind, { pollingIntervalSeconds: 0.5 }, ([job]) => handle(kind, job.data))
        }
      },
      stop: () => boss.stop({ graceful: true }),
    }
  },

  async 'graphile-worker'() {
    const { Logger, makeWorkerUtils, run } = await import('graphile-worker')
    const options = { connectionString, logger: new Logger(() => ignore), noHandleSignals: true }
    const utils = role === 'worker' ? null : await makeWorkerUtils(options)
    const taskList = Object.fromEntries(kinds.map((kind) => [kind, (job) => handle(kind, job)]))
    let runner
    return {
      install: () => utils.migrate(),
      send: (kind, job, sendOptions) => utils.addJob(kind, job, sendOptions),
      work: async () => (runner = await run({ ...options, concurrency: knobs.slots ?? 6, pollInterval: 500, taskList })),
      stop: () => runner.stop(),
    }
  },
}

const library = await libraries[system]()
if (role === 'install') {
  await library.install()
  process.exit(0)
}
if (role === 'worker') {
  await library.work()
  process.once('SIGTERM', () => library.stop().finally(() => process.exit(0)))
}
console.log('started')

function newJob(fields) {
  return { order: 1 + random(200_000), customer: random(20_000), tenant: `t${random(40)}`, version: 2, ...fields }
}

// Each stream is a rate, and may fix the kind and fields of its jobs.
for (const owed = {}; role === 'producer'; await sleep(100)) {
  for (const name of ['usual', 'extra']) {
    const stream = knobs[name] ?? { rate: 0 }
    for (owed[name] = (owed[name] ?? 0) + stream.rate / 10; owed[name] >= 1; owed[name]--) {
      const kind = stream.kind ?? (stream.kinds ?? kinds)[random((stream.kinds ?? kinds).length)]
      library.send(kind, newJob(stream.fields), stream.options).catch(ignore)
    }
  }
}
