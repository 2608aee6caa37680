// Usage: node boringnode.mjs URL
// Fills the queue "media" with jobs in every state.
import { randomUUID } from 'node:crypto'
import { QueueSchemaService } from '@boringnode/queue'
import { KnexAdapter } from '@boringnode/queue/drivers/knex_adapter'
import knex from 'knex'

const connection = knex({ client: 'pg', connection: process.argv[2] })
const schema = new QueueSchemaService(connection)
await schema.createJobsTable()
await schema.createSchedulesTable()

const adapter = new KnexAdapter({ connection })
adapter.setWorkerId('worker-1')
const job = (priority) => ({ id: randomUUID(), name: 'Transcode', payload: {}, attempts: 0, priority })
for (let n = 0; n < 10; n++) await adapter.pushOn('media', job(1 + (n % 9)))
const taken = []
for (let n = 0; n < 4; n++) taken.push(await adapter.popFrom('media'))
await adapter.completeJob(taken[0].id, 'media', false)
await adapter.failJob(taken[1].id, 'media', new Error('bad codec'), false)
for (let n = 0; n < 3; n++) await adapter.pushLaterOn('media', job(5), 3_600_000)
// Comes due with no worker to promote it.
await adapter.pushLaterOn('media', job(5), 1)
await connection.destroy()
