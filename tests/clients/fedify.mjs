// Usage: node fedify.mjs URL SCENARIO [ARGUMENT...]
import { PostgresMessageQueue } from '@fedify/postgres'
import { Temporal } from '@js-temporal/polyfill'
import postgres from 'postgres'

const [url, scenario, ...rest] = process.argv.slice(2)

const scenarios = {
  async fill(tableName) {
    const queue = new PostgresMessageQueue(postgres(url, { onnotice() {} }), { tableName })
    for (let n = 0; n < 12; n++) await queue.enqueue({ type: 'outbox', n })
    for (let n = 0; n < 3; n++) await queue.enqueue({ type: 'inbox', n }, { delay: Temporal.Duration.from({ hours: 1 }) })
  },
}

await scenarios[scenario](...rest)
process.exit(0)
