-- One task of a job. A ticket is {id, epoch, size, crowded}; whatever comes with an old epoch does nothing.
-- Here and in the files that build on this one, the first three arguments describe the calling worker.

local function caller(name, build, lease_ms)
  return {name = name, build = build, lease_end = whole(NOW + lease_ms)}
end

local function holds(id, epoch)
  return call('HGET', KEY.JOB .. id, 'epoch') == epoch
end

-- `timings` is 'stage bucket seconds', repeated.
local function record_timings(timings)
  for stage, bucket, seconds in string.gmatch(timings, '(%S+) (%S+) (%S+)') do
    observe('stage:' .. stage, bucket, seconds)
  end
end

-- Returns nothing if the ticket is stale; else whether the output `made` is stored, and the articles split off so far.
function exported.begin(name, build, lease_ms, id, epoch, stage, made)
  local current, split_off = unpack(call('HMGET', KEY.JOB .. id, 'epoch', 'total'))
  if current ~= epoch then return false end
  even_when_full()
  call('ZADD', KEY.LEASES, caller(name, build, lease_ms).lease_end, id)
  call('HSET', KEY.JOB .. id, 'stage', stage, 'worker', name)
  return {call('HEXISTS', KEY.WORK .. id, made), tonumber(split_off) or 0}
end

-- End a task, and store its outputs, each once: `...` is names and values.
-- Returns how many tasks of its step have ended in this epoch; 0 if the ticket is stale, or the task ended before.
function exported.save(name, build, lease_ms, id, epoch, step, member, timings, ...)
  if not holds(id, epoch) then return 0 end
  even_when_full()
  local outputs, ended = {...}, epoch .. ':' .. step
  for i = 1, #outputs, 2 do call('HSETNX', KEY.WORK .. id, outputs[i], outputs[i + 1]) end
  call('HSET', KEY.JOB .. id, 'worker', '')
  call('ZADD', KEY.LEASES, caller(name, build, lease_ms).lease_end, id)
  record_timings(timings)
  if call('HSETNX', KEY.WORK .. id, ended .. ':' .. member, '') == 0 then return 0 end
  return call('HINCRBY', KEY.WORK .. id, ended, 1)
end
