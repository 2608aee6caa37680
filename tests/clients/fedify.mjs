// Usage: node fedify.mjs URL SCENARIO [ARGUMENT...]
import { PostgresMessageQueue } from '@fedify/postgres'
import { Temporal } from '@js-temporal/polyfill'
import postgres from 'postgres'

const [url, scenario, ...rest] = process.argv.slice(2)

const scenarios = {
  // Three instances enqueue. The second holds its LISTEN connection and does not poll, as after a fatal error.
  async loseOne() {
    const instances = []
    for (const n of [1, 2, 3]) {
      const sql = postgres(url, { onnotice() {}, connection: { application_name: `instance-${n}` } })
      const queue = new PostgresMessageQueue(sql)
      await queue.initialize()
      if (n === 2) await sql.listen('fedify_channel', () => {})
      else queue.listen(() => {})
      instances.push(queue)
    }
    console.log('started')
    for (;;) {
      // Delayed messages wake nobody, so the enqueues hide the healthy ones' rarer dequeues.
      for (const queue of instances) await queue.enqueue({ type: 'outbox' }, { delay: Temporal.Duration.from({ hours: 1 }) })
      await new Promise((resolve) => setTimeout(resolve, 400))
    }
  },
  async consume() {
    console.log('started')
    await new PostgresMessageQueue(postgres(url, { onnotice() {} })).listen(() => new Promise((done) => setTimeout(done, 50)))
  },

  async fill(tableName) {
    const queue = new PostgresMessageQueue(postgres(url, { onnotice() {} }), { tableName })
    for (let n = 0; n < 12; n++) await queue.enqueue({ type: 'outbox', n })
    for (let n = 0; n < 3; n++) await queue.enqueue({ type: 'inbox', n }, { delay: Temporal.Duration.from({ hours: 1 }) })
  },
}

await scenarios[scenario](...rest)
process.exit(0)
