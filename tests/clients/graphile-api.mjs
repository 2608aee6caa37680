// Usage: node graphile-api.mjs URL OPERATION [ID,...]
// Changes jobs through Graphile Worker's own API, or runs those that are ready.
import { Logger, makeWorkerUtils, runOnce } from 'graphile-worker'

const [connectionString, operation, list = ''] = process.argv.slice(2)
const options = { connectionString, logger: new Logger(() => () => {}), noHandleSignals: true }
const utils = await makeWorkerUtils(options)
const ids = list.split(',')

const operations = {
  // The wrapper drops a numeric 0, which its SQL function takes.
  retry: () => utils.rescheduleJobs(ids, { runAt: new Date(), attempts: '0' }),
  'run-now': () => utils.rescheduleJobs(ids, { runAt: new Date() }),
  delete: () => utils.completeJobs(ids),
  clone: () => utils.addJob('emails', { fails: true }, { maxAttempts: 1 }),
  // Prints the payloads that have a zip, of each run.
  async zips() {
    const runs = []
    await runOnce({ ...options, taskList: { emails: (payload) => void (payload.zip && runs.push(JSON.stringify(payload))) } })
    console.log(runs.sort().join(' '))
  },
  async drain() {
    const runs = []
    await runOnce({ ...options, taskList: { emails: (_, { job }) => void runs.push(job.id) } })
    console.log(`${new Set(runs).size} of ${runs.length}`)
  },
}

await operations[operation]()
process.exit(0)
