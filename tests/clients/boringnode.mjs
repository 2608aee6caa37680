// Usage: node boringnode.mjs URL [SCENARIO]
// The real library with 0.7's layout, on whichever store the URL names.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { Job, Locator, QueueSchemaService, Worker } from '@boringnode/queue'
import { KnexAdapter } from '@boringnode/queue/drivers/knex_adapter'
import { RedisAdapter } from '@boringnode/queue/drivers/redis_adapter'
import { Redis } from 'ioredis'
import knex from 'knex'
import SqliteDialect from 'knex/lib/dialects/better-sqlite3/index.js'
import sqlite from 'node-sqlite3-wasm'

const [url, scenario = 'fill'] = process.argv.slice(2)

// Knex's dialect over SQLite built as WebAssembly, which installs without a compiler.
class WasmSqlite extends SqliteDialect {
  _driver() {
    return sqlite
  }
  async acquireRawConnection() {
    return new sqlite.Database(this.connectionSettings.filename)
  }
  async _query(connection, query) {
    query.response = connection.all(query.sql, this._formatBindings(query.bindings))
    query.context = connection.get('SELECT last_insert_rowid() AS lastID, changes() AS changes')
    return query
  }
}

async function connect() {
  if (url.startsWith('redis')) {
    const { searchParams } = new URL(url)
    return new RedisAdapter(new Redis(url.split('?')[0], { keyPrefix: searchParams.get('prefix') ?? 'boringnode::queue::' }))
  }
  const connection = url.startsWith('sqlite:')
    ? knex({ client: WasmSqlite, connection: { filename: url.slice(7) }, useNullAsDefault: true })
    : knex({ client: url.startsWith('mysql') ? 'mysql2' : 'pg', connection: url })
  if (!(await connection.schema.hasTable('queue_jobs'))) {
    const schema = new QueueSchemaService(connection)
    await schema.createJobsTable()
    await schema.createSchedulesTable()
  }
  return new KnexAdapter({ connection })
}

const adapter = await connect()
adapter.setWorkerId('worker-1')
const job = (priority) => ({ id: randomUUID(), name: 'Transcode', payload: {}, attempts: 0, priority })

const scenarios = {
  // The queue "media" with jobs in every state.
  async fill() {
    for (let n = 0; n < 10; n++) await adapter.pushOn('media', job(1 + (n % 9)))
    const taken = []
    for (let n = 0; n < 4; n++) taken.push(await adapter.popFrom('media'))
    await adapter.completeJob(taken[0].id, 'media', false)
    await adapter.failJob(taken[1].id, 'media', new Error('bad codec'), false)
    for (let n = 0; n < 3; n++) await adapter.pushLaterOn('media', job(5), 3_600_000)
    // Comes due with no worker to promote it.
    await adapter.pushLaterOn('media', job(5), 1)
  },

  // An old job and a failed one, whose secrets all have "Zq7Jx8" in them.
  async secrets() {
    const payload = { user: 'ann@example.com', password: 'Zq7Jx8', body: JSON.stringify({ token: 'Zq7Jx8' }) }
    await adapter.pushOn('media', { ...job(1), payload })
    await adapter.failJob((await adapter.popFrom('media')).id, 'media', new Error('GET /v1?api_key=Zq7Jx8a with Bearer Zq7Jx8b'), false)
    const now = Date.now
    Date.now = () => now() - 3_600_000
    await adapter.pushOn('media', { ...job(9), payload })
  },

  // Two of the ids collide with 0.8's Redis keys.
  async schedules() {
    for (const id of ['due', 'data::x', 'x', "it's paused"]) {
      await adapter.upsertSchedule({ id, name: 'Report', payload: { id }, cronExpression: '0 9 * * *', timezone: 'Europe/Paris' })
      await adapter.updateSchedule(id, { nextRunAt: new Date(id === 'x' ? '2021-07-01T07:00:00Z' : '2036-01-15T08:00:00Z') })
    }
    await adapter.updateSchedule("it's paused", { status: 'paused' })
  },

  // A worker of another queue makes jobs of the schedules that are due.
  async dispatchSchedule() {
    Locator.register('Report', class extends Job { static options = { queue: 'reports', priority: 2 } })
    const worker = new Worker({ default: 'own', adapters: { own: () => adapter } })
    await worker.processCycle(['other'])
  },

  // A job of low priority that has waited an hour.
  async oldJob() {
    const now = Date.now
    Date.now = () => now() - 3_600_000
    await adapter.pushOn('media', job(9))
  },

  // Takes every ready job, and prints how many different ones it got.
  async drain() {
    const taken = []
    for (let next; (next = await adapter.popFrom('media')); ) taken.push(next.id)
    console.log(`${new Set(taken).size} of ${taken.length}`)
  },

  // Takes every ready job, and prints the payloads that have a zip, each with its job's status once it is done.
  async zips() {
    const runs = []
    for (let next; (next = await adapter.popFrom('media')); ) {
      await adapter.completeJob(next.id, 'media', false)
      const { status } = await adapter.getJob(next.id, 'media')
      if (next.payload.zip) runs.push(`${status} ${JSON.stringify(next.payload)}`)
    }
    console.log(runs.sort().join(', '))
  },

  async work() {
    console.log('started')
    for (;;) {
      await adapter.pushOn('busy', job(5))
      await adapter.completeJob((await adapter.popFrom('busy')).id, 'busy', false)
      await sleep(50)
    }
  },
}

await scenarios[scenario]()
process.exit(0)
