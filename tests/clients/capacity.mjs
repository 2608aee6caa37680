// Usage: node capacity.mjs LIBRARY URL QUEUES fill JOBS | produce RATE | work SLOTS MILLISECONDS
// A plain application on pg-boss-VERSION or graphile-worker. Jobs take from half to one and a half times that long.
import { setTimeout as sleep } from 'node:timers/promises'

const [name, connectionString, queueList, role, ...numbers] = process.argv.slice(2)
const queues = queueList.split(',')
const [amount, milliseconds] = numbers.map(Number)
const handle = () => sleep(milliseconds * (0.5 + Math.random()))

async function pgBoss() {
  const { PgBoss } = await import(name)
  const boss = new PgBoss({ connectionString, schedule: false, supervise: false, instanceHeartbeatSeconds: 5 })
  await boss.on('error', console.error).start()
  for (const queue of role === 'fill' ? queues : []) await boss.createQueue(queue)
  return {
    send: (queue) => boss.send(queue, {}),
    work: () => Promise.all(queues.map((queue) => boss.work(queue, { localConcurrency: amount, pollingIntervalSeconds: 0.5 }, handle))),
  }
}

async function graphileWorker() {
  const { Logger, makeWorkerUtils, run } = await import(name)
  const options = { connectionString, logger: new Logger(() => () => {}), noHandleSignals: true }
  const utils = await makeWorkerUtils(options)
  await utils.migrate()
  return {
    send: (queue) => utils.addJob(queue, {}),
    work: () => run({ ...options, concurrency: amount, taskList: Object.fromEntries(queues.map((queue) => [queue, handle])) }),
  }
}

const library = await (name.startsWith('pg-boss') ? pgBoss() : graphileWorker())
const send = () => library.send(queues[Math.floor(Math.random() * queues.length)])
if (role === 'fill') {
  for (let n = 0; n < amount; n++) await send()
  process.exit(0)
}
if (role === 'work') await library.work()
console.log('started')
for (let next = Date.now(); role === 'produce'; await sleep((next += 1000 / amount) - Date.now())) send()
