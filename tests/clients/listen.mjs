// Usage: node listen.mjs URL CHANNEL
// Prints the first notification on a channel.
import { once } from 'node:events'
import pg from 'pg'

const client = new pg.Client(process.argv[2])
await client.connect()
await client.query(`LISTEN ${client.escapeIdentifier(process.argv[3])}`)
const heard = once(client, 'notification')
console.log('started')
console.log((await heard)[0].payload)
await client.end()
