// Usage: node pg-boss.mjs VERSION URL SCENARIO [ARGUMENT...]
import { once } from 'node:events'
import { setTimeout as sleep } from 'node:timers/promises'

const [version, connectionString, scenario, ...rest] = process.argv.slice(2)
const library = await import(`pg-boss-${version}`)
const PgBoss = library.PgBoss ?? library.default
const schema = process.env.PGBOSS_SCHEMA ?? 'pgboss'

async function start(options = {}) {
  const boss = new PgBoss({ connectionString, schema, supervise: false, schedule: false, ...options })
  boss.on('error', (error) => console.error('error:', error.message))
  await boss.start()
  return boss
}

function insert(boss, name, count, job = () => ({})) {
  const jobs = Array.from({ length: count }, (_, n) => ({ name, data: { n }, ...job(n) }))
  return version.startsWith('10') ? boss.insert(jobs) : boss.insert(name, jobs)
}

// Says that the load is on, and repeats a step until SIGTERM.
async function untilStopped(step) {
  let stopped = false
  once(process, 'SIGTERM').then(() => (stopped = true))
  console.log('started')
  for (let round = 0; !stopped; round++) await step(round)
}

const scenarios = {
  // Jobs in every state, in a shared and a dedicated partition, beside an empty and a dead-letter queue.
  async fill() {
    const boss = await start({ schedule: true })
    await boss.createQueue('dead')
    await boss.createQueue('empty')
    await boss.createQueue('emails', { retryLimit: 0, deadLetter: 'dead' })
    await boss.createQueue('own', { partition: true })
    await insert(boss, 'own', 7)
    for (let n = 0; n < 30; n++) await boss.send('emails', { n }, { priority: n % 3 })
    for (let n = 0; n < 4; n++) await boss.send('emails', { n }, { startAfter: 86400 })
    const ids = (await boss.fetch('emails', { batchSize: 10 })).map((job) => job.id)
    await boss.complete('emails', ids.slice(0, 5))
    await boss.fail('emails', ids.slice(5, 7), new Error('mailbox full'))
  },

  // The buffers of one run of pg-boss's own statistics query.
  async statisticsBuffers(queue) {
    const plans = await import(new URL('plans.js', import.meta.resolve(`pg-boss-${version}`)))
    const { text, values } = plans.getQueueStats(schema, 'job_common', [queue])
    const boss = await start()
    const { rows } = await boss.getDb().executeSql(`EXPLAIN (ANALYZE, BUFFERS, FORMAT JSON) ${text}`, values)
    const plan = rows[0]['QUERY PLAN'][0].Plan
    console.log(plan['Shared Hit Blocks'] + plan['Shared Read Blocks'])
  },

  // A schedule that has just been looked at by the library's cron, and one job that it has completed.
  async schedule() {
    const boss = await start({ schedule: true })
    await boss.createQueue('digests')
    await boss.schedule('digests', '*/5 * * * *', {}, { tz: 'Europe/Berlin' })
    await boss.send('digests', {})
    await boss.complete('digests', (await boss.fetch('digests'))[0].id)
    const stamped = `SELECT FROM ${schema}.version WHERE cron_on IS NOT NULL`
    while ((await boss.getDb().executeSql(stamped)).rows.length === 0) await sleep(20)
  },

  // Orders that failed with two errors, three in four by a timeout, beside a queue that is well.
  async failOrders(count) {
    const boss = await start()
    await boss.createQueue('orders', { retryLimit: 0 })
    await boss.createQueue('mail')
    await insert(boss, 'mail', 12)
    const order = (n) => ({ order: 48000 + n, customer: { email: `c${n}@example.com` }, api_key: `sk_live_${n}` })
    await insert(boss, 'orders', Number(count), (n) => ({ data: order(n) }))
    const errorOf = ({ order }) =>
      order % 4
        ? new Error(`connect ETIMEDOUT 10.0.3.${order % 200}:443 (order ${order})`)
        : new TypeError(`Cannot read properties of undefined (reading 'total') in order ${order}`)
    const jobs = await boss.fetch('orders', { batchSize: Number(count) })
    await Promise.all(jobs.map((job) => boss.fail('orders', job.id, errorOf(job.data))))
  },

  // One of Queuescope's operations, through the library's own API.
  async operate(operation, queue, list = '') {
    const boss = await start({ migrate: false })
    const ids = list.split(',')
    const startAfter = new Date()
    await {
      retry: () => boss.retry(queue, ids),
      cancel: () => boss.cancel(queue, ids),
      delete: () => boss.deleteJob(queue, ids),
      'run-now': () => Promise.all(ids.map((id) => boss.update(queue, undefined, { id, startAfter }))),
      async clone() {
        for (const id of ids) {
          const { data, priority } = await boss.getJobById(queue, id)
          await boss.send(queue, data, { priority })
        }
      },
      redrive: () => boss.redrive(queue),
      fetch: async () => console.log((await boss.fetch(queue)).length),
    }[operation]()
  },

  // Runs a queue's ready jobs with a worker, and prints the payload of each run.
  async drain(queue) {
    const boss = await start({ migrate: false })
    const runs = []
    await boss.work(queue, { batchSize: 100, pollingIntervalSeconds: 0.5 }, async (jobs) => void runs.push(...jobs.map((job) => job.data)))
    const left = `SELECT FROM ${schema}.job WHERE name = $1 AND state < 'completed'`
    while ((await boss.getDb().executeSql(left, [queue])).rows.length > 0) await sleep(20)
    console.log(runs.map((data) => JSON.stringify(data)).sort().join(' '))
  },

  // Prints the id of a job that it runs until it is told to stop, and then exits.
  async runUntilAborted() {
    const boss = await start()
    await boss.createQueue('exports', { heartbeatSeconds: 10 })
    await boss.send('exports', {})
    await new Promise((aborted) =>
      boss.work('exports', { heartbeatRefreshSeconds: 1 }, async ([job]) => {
        console.log(job.id)
        await once(job.signal, 'abort')
        aborted()
      }),
    )
    await boss.stop({ graceful: true })
  },

  // Finds and retries a queue's failed jobs, so many to a call, and prints the seconds that it took.
  async retryAll(queue, size) {
    const boss = await start({ migrate: false })
    const started = performance.now()
    const { rows } = await boss.getDb().executeSql(`SELECT id FROM ${schema}.job WHERE name = $1 AND state = 'failed'`, [queue])
    const ids = rows.map((row) => row.id)
    while (ids.length > 0) await boss.retry(queue, ids.splice(0, Number(size)))
    console.log((performance.now() - started) / 1000)
  },

  async partitions() {
    const boss = await start()
    for (let n = 0; n < 25; n++) await boss.createQueue(`q${n}`, { partition: true })
  },

  // As an application does at start: migrates the schema, and leaves the index commands queued.
  async migrate() {
    await (await start()).stop()
  },

  async startWithoutMigrating() {
    const boss = await start({ migrate: false })
    await boss.createQueue(`made by ${version}`.replaceAll(' ', '-'), { partition: true })
  },

  // Works a queue, or else the partitions, until stopped, then prints what its statements and handlers saw.
  async work(queue) {
    const boss = await start({ supervise: true, migrate: false })
    const seen = new Set()
    const account = { twice: 0, errors: [], slowestMs: 0 }
    const db = boss.getDb()
    const executeSql = db.executeSql.bind(db)
    db.executeSql = async (...statement) => {
      const started = performance.now()
      try {
        return await executeSql(...statement)
      } catch (error) {
        throw (account.errors.push(error.message), error)
      } finally {
        account.slowestMs = Math.max(account.slowestMs, performance.now() - started)
      }
    }
    for (let n = 0; n < 25; n++) {
      await boss.work(queue ?? `q${n}`, { batchSize: 5, pollingIntervalSeconds: 0.5 }, async (jobs) => {
        for (const { id } of jobs) seen.has(id) ? account.twice++ : seen.add(id)
      })
    }
    await untilStopped(() => sleep(100))
    await boss.stop({ graceful: true })
    console.log(JSON.stringify({ ...account, handled: seen.size }))
  },

  // One failed job in front of others with its key. Prints its id.
  async freeze() {
    const boss = await start()
    await boss.createQueue('invoices', { policy: 'key_strict_fifo', retryLimit: 0 })
    for (let n = 0; n < 10; n++) await boss.send('invoices', { n }, { singletonKey: 'customer-42' })
    const [job] = await boss.fetch('invoices')
    await boss.fail('invoices', job.id)
    if ((await boss.fetch('invoices')).length > 0) throw new Error('the key is not frozen')
    console.log(job.id)
  },

  // Bursts that drain, delayed jobs, retries, and workers that scale down when idle.
  async healthy() {
    const boss = await start({ supervise: true, schedule: true, instanceHeartbeatSeconds: 5 })
    const extra = await start({ application_name: 'burst-worker' })
    await boss.createQueue('emails', { retryLimit: 3, retryDelay: 1 })
    await boss.createQueue('reports', { partition: true })
    await boss.schedule('reports', '* * * * *')
    const failedOnce = new Set()
    const handle = async ([job]) => {
      await sleep(30)
      if (job.data?.n % 40 === 7 && !failedOnce.has(job.id)) throw (failedOnce.add(job.id), new Error('try again'))
    }
    const options = { batchSize: 60, pollingIntervalSeconds: 0.5 }
    await boss.work('emails', options, handle)
    await boss.work('reports', options, handle)
    await untilStopped(async (round) => {
      if (round % 30 === 2) await Promise.all([insert(boss, 'emails', 600), extra.work('emails', options, handle)])
      if (round % 30 === 14) await extra.offWork('emails')
      await insert(boss, 'emails', 10)
      await extra.send('reports', { round }, { startAfter: 3 + (round % 20) })
      await sleep(500)
    })
  },
}

await scenarios[scenario](...rest)
process.exit(0)
