// Usage: node cron.mjs SEED COUNT
// Prints random cron expressions, each with a zone, a time, and its next run after that time as cron-parser has it.
import { CronExpressionParser } from 'cron-parser'

let state = Number(process.argv[2])
const below = (n) => (state = (state * 48271) % 2147483647) % n
const oneOf = (items) => items[below(items.length)]

function field(lowest, highest, names = []) {
  const value = (from = lowest) => from + below(highest - from + 1)
  const first = value()
  const step = 1 + below(Math.ceil(highest / 2))
  return oneOf([
    '*', '*', '*', `*/${step}`, `${first}`, names[first - lowest] ?? `${first}`, `${first}-${value(first)}`,
    `${first}-${value(first)}/${step}`, `${first}/${step}`, [...new Set([first, value(), value()])].join(','),
  ])
}

const months = 'JAN feb Mar apr may jun jul aug sep oct nov dec'.split(' ')
const weekdays = 'sun MON tue wed thu fri sat'.split(' ')
const zones = ['UTC', 'America/New_York', 'Europe/Berlin', 'Asia/Kolkata', 'Asia/Kathmandu', 'Australia/Sydney']
// Half the times are in the days before the clocks change in one of these zones.
const changes = ['2025-03-09', '2025-03-30', '2025-04-06', '2025-10-05', '2025-10-26', '2025-11-02']

for (let n = 0; n < Number(process.argv[3]); n++) {
  const day = below(12) ? field(1, 31) : 'L'
  const weekday = below(8) ? field(0, 6, weekdays) : oneOf(['7', '5-7', `${below(7)}L`, `${below(7)}#${1 + below(5)}`])
  const fields = [field(0, 59), field(0, 23), weekday.includes('#') ? '*' : day, field(1, 12, months), weekday]
  const expression = (below(5) ? fields : [field(0, 59), ...fields]).join(' ')
  const zone = oneOf(zones)
  const after = below(2) ? Date.parse(oneOf(changes)) / 1000 - 86400 + below(129600) : 1.7e9 + below(6e7)
  try {
    const next = CronExpressionParser.parse(expression, { tz: zone, currentDate: new Date(after * 1000) }).next()
    console.log([expression, zone, after, next.getTime() / 1000].join('|'))
  } catch {
    // It refuses a day that the month does not have.
  }
}
