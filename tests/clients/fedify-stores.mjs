// Usage: node fedify-stores.mjs URL fill|drain, where URL is mysql://… or sqlite:PATH
import { Temporal } from '@js-temporal/polyfill'

const [url, scenario] = process.argv.slice(2)

async function openQueue() {
  if (url.startsWith('mysql:')) {
    const [{ MysqlMessageQueue }, mysql] = await Promise.all([import('@fedify/mysql/mq'), import('mysql2/promise')])
    return new MysqlMessageQueue(mysql.createPool(url))
  }
  const [{ SqliteMessageQueue }, { DatabaseSync }] = await Promise.all([import('@fedify/sqlite'), import('node:sqlite')])
  return new SqliteMessageQueue(new DatabaseSync(url.slice('sqlite:'.length)))
}

const queue = await openQueue()
if (scenario === 'fill') {
  for (let n = 0; n < 6; n++) await queue.enqueue({ type: 'outbox', n })
  for (let n = 0; n < 2; n++) await queue.enqueue({ type: 'inbox', attempt: 3 }, { delay: Temporal.Duration.from({ hours: 1 }) })
} else {
  // The due messages are taken in order, so this one comes last.
  const taken = []
  await queue.enqueue({ type: 'last' })
  await new Promise((done) => queue.listen((message) => (message.type === 'last' ? done() : taken.push(message.n))))
  console.log(taken.sort().join(''))
}
process.exit(0)
