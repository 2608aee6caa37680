// Usage: node graphile-cron.mjs URL
// Registers the schedule `digest`, and has the library record its last run by filling in the last two minutes.
import { Logger, run, runMigrations } from 'graphile-worker'
import pg from 'pg'

const connectionString = process.argv[2]
const options = { connectionString, logger: new Logger(() => () => {}), noHandleSignals: true }
await runMigrations(options)
const client = new pg.Client({ connectionString })
await client.connect()
await client.query("INSERT INTO graphile_worker._private_known_crontabs VALUES ('digest', now() - interval '30 days')")
await new Promise((digest) => run({ ...options, crontab: '* * * * * digest ?fill=2m', taskList: { digest } }))
process.exit(0)
