// Usage: node run-schedule.mjs VERSION URL create|tick
// pg-boss's own scheduler, on a schedule with many options and one with none.
import { setTimeout as sleep } from 'node:timers/promises'

const [version, connectionString, step] = process.argv.slice(2)
const library = await import(`pg-boss-${version}`)
const PgBoss = library.PgBoss ?? library.default
const boss = new PgBoss({ connectionString, supervise: false, schedule: step === 'tick', cronMonitorIntervalSeconds: 1, cronWorkerIntervalSeconds: 1 })
await boss.on('error', console.error).start()

if (step === 'create') {
  await boss.createQueue('dead')
  await boss.createQueue('plain')
  await boss.createQueue('digests', { retryLimit: 7, retryDelay: 3, deadLetter: 'dead', partition: true })
  await boss.createQueue('single', { policy: 'stately' })
  await boss.schedule('plain', '* * * * *')
  await boss.schedule('single', '0 0 1 1 *')
  const options = { priority: 4, retryBackoff: true, expireInSeconds: 77, retentionSeconds: 5000, singletonKey: 'k', singletonSeconds: 3600, group: { id: 'g' } }
  await boss.schedule('digests', '* * * * *', { to: "o'hara" }, options)
  // A new schedule would first run in the next minute.
  if (version === '12.40') await boss.getDb().executeSql("UPDATE pgboss.schedule SET sent_on = now() - interval '1 h'")
} else {
  const sent = "SELECT FROM pgboss.job WHERE name IN ('plain', 'digests') GROUP BY name HAVING count(*) > 1"
  while ((await boss.getDb().executeSql(sent)).rows.length < 2) await sleep(50)
}
process.exit(0)
