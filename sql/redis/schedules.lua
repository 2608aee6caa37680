-- Moves boringnode's schedules to 0.8's keys, or back. A script is atomic but is not rolled back,
-- so everything is checked before the first write. ARGV: the key prefix, and check, upgrade, changed or undo.
local base, mode = ARGV[1] .. 'schedules::', ARGV[2]
local backup, due = ARGV[1] .. 'queuescope::07', base .. 'due'
local ids = redis.call('SMEMBERS', base .. 'index')
table.sort(ids)

local function holds(key, id)
  return redis.call('TYPE', key).ok == 'hash' and redis.call('HGET', key, 'id') == id
end

local function fingerprint()
  local lines = {}
  for _, id in ipairs(ids) do
    local flat = holds(base .. 'data::' .. id, id) and redis.call('HGETALL', base .. 'data::' .. id) or {}
    lines[#lines + 1] = id
    for i = 1, #flat, 2 do lines[#lines + 1] = cjson.encode({ id, flat[i], flat[i + 1] }) end
  end
  table.sort(lines)
  return redis.sha1hex(table.concat(lines, '\n'))
end

if mode == 'changed' or mode == 'undo' then
  if redis.call('HGET', backup, 'after') ~= fingerprint() then
    return redis.error_reply('The schedules have changed since the upgrade, and undoing it would lose those changes.')
  end
  local saved = mode == 'undo' and redis.call('HGETALL', backup) or {}
  for i = 1, #saved, 2 do
    if saved[i] ~= 'after' then
      redis.call('DEL', saved[i])
      if saved[i + 1] ~= '' then redis.call('RESTORE', saved[i], 0, saved[i + 1]) end
    end
  end
  return mode == 'undo' and redis.call('DEL', backup) or 0
end

local moves, freed = {}, {}
for _, id in ipairs(ids) do
  if holds(base .. id, id) then
    moves[#moves + 1] = { id = id, from = base .. id, to = base .. 'data::' .. id, dump = redis.call('DUMP', base .. id) }
    freed[base .. id] = true
  end
end
for _, move in ipairs(moves) do
  move.kept = not freed[move.to] and redis.call('EXISTS', move.to) == 1
  if move.kept and not holds(move.to, move.id) then
    return redis.error_reply('The key ' .. move.to .. ' holds something other than its schedule. Remove or rename it.')
  end
end
if mode == 'check' then return #moves end

local function save(key) redis.call('HSET', backup, key, redis.call('DUMP', key) or '') end
redis.call('DEL', backup)
save(due)
for _, move in ipairs(moves) do save(move.from); save(move.to) end
-- One schedule's old key can be another's new one, or the due index: remove them all, then write, then index.
for _, move in ipairs(moves) do redis.call('DEL', move.from) end
for _, move in ipairs(moves) do
  if not move.kept then redis.call('RESTORE', move.to, 0, move.dump) end
end
redis.call('DEL', due)
for _, id in ipairs(ids) do
  local key = base .. 'data::' .. id
  local fields = holds(key, id) and redis.call('HMGET', key, 'status', 'next_run_at') or {}
  if fields[1] == 'active' and tonumber(fields[2] or '') then redis.call('ZADD', due, fields[2], id) end
end
redis.call('HSET', backup, 'after', fingerprint())
return #moves
