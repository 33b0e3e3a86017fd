-- Every script begins with the constants of connection.py, and this file. KEY stands for keys.py.
-- Python calls the functions of `exported`. Every argument arrives as text.

local exported = {}
local call = redis.call

local clock = call('TIME')
local NOW = clock[1] * 1000 + math.floor(clock[2] / 1000)
local DAY_MS = 86400000

-- Lua would write a large number with an exponent.
local function whole(number)
  return string.format('%.0f', number)
end

local function as_table(flat)
  local result = {}
  for i = 1, #flat, 2 do result[flat[i]] = flat[i + 1] end
  return result
end

-- An unknown job is an empty table.
local function load_job(id)
  return as_table(call('HGETALL', KEY.JOB .. id))
end

local function is_unfinished(job)
  return job.state == 'waiting' or job.state == 'running'
end

-- True of a job or a message that a later release wrote. Those are left alone.
local function is_newer(record)
  return (tonumber(record.schema) or SCHEMA) > SCHEMA
end

local function count(name, amount)
  return call('HINCRBY', KEY.STATS, name, amount or 1)
end

local function observe(histogram, bucket, seconds)
  count(histogram .. ':' .. bucket)
  call('HINCRBYFLOAT', KEY.STATS, histogram .. ':sum', seconds)
end

-- The workers' setting, so that a client that cancels a job needs none.
local function retention_ms()
  return call('HGET', KEY.STATS, 'retention') or DEFAULT_RETENTION_MS
end

-- A full Redis refuses a script only up to its first write, and never refuses a deletion.
-- For work that is bounded, or that makes room.
local function even_when_full()
  call('HDEL', KEY.STATS, '')
end

local function has_room()
  return type(redis.pcall('HSETNX', KEY.STATS, 'schema', SCHEMA)) == 'number'
end

-- Bytes in use, and the limit; zeros where INFO is forbidden.
local function memory()
  local info = redis.pcall('INFO', 'memory')
  if type(info) ~= 'string' then return 0, 0 end
  local function field(name) return tonumber(string.match(info, '\n' .. name .. ':(%d+)')) or 0 end
  return field('used_memory') - field('mem_not_counted_for_evict'), field('maxmemory')
end

local function entry_parts(entry)
  local milliseconds, sequence = string.match(entry, '(%d+)-(%d+)')
  return tonumber(milliseconds), tonumber(sequence)
end

-- A stream entry's id holds its time, unless the producer chose the id.
local function accepted_ms(entry)
  return math.min(NOW, (entry_parts(entry)))
end

local function backlog()
  return call('XLEN', KEY.INTAKE) + (call('HGET', KEY.STATS, 'batched') or 0)
end

-- ISO 8601 in UTC. Redis's Lua has no calendar.
local function iso_time(milliseconds)
  local days, rest = math.floor(milliseconds / DAY_MS), milliseconds % DAY_MS
  local year, month = 1970, 1
  local function leap_day() return (year % 4 == 0 and (year % 100 ~= 0 or year % 400 == 0)) and 1 or 0 end
  while days >= 365 + leap_day() do
    days = days - 365 - leap_day()
    year = year + 1
  end
  local lengths = {31, 28 + leap_day(), 31, 30, 31, 30, 31, 31, 30, 31, 30, 31}
  while days >= lengths[month] do
    days = days - lengths[month]
    month = month + 1
  end
  return string.format('%04d-%02d-%02dT%02d:%02d:%02d.%03dZ', year, month, days + 1,
    math.floor(rest / 3600000), math.floor(rest / 60000) % 60, math.floor(rest / 1000) % 60, rest % 1000)
end
