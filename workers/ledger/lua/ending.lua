-- The end of a job. `end_job` is the only way out of `waiting` and `running`, so each job ends exactly once.

local end_job

local function drop_lease(id, job)
  if job.build then
    call('ZREM', KEY.LEASES, id)
    call('SREM', KEY.FLIGHT .. job.build, id)
  end
end

local function error_json(id, code, message)
  return string.format('{"schema":%d,"id":%s,"error":{"code":"%s","message":%s}}',
    SCHEMA, cjson.encode(id), code, cjson.encode(message))
end

-- A result is spliced as text, never parsed: cjson would round its numbers.
local function with_member(json, name, value)
  return string.sub(json, 1, -2) .. ',"' .. name .. '":' .. value .. '}'
end

local function announce(id, status, entry)
  call('XADD', KEY.RESULTS, '*', 'id', id, 'status', status, 'entry', entry)
end

local WITH_ITS_BATCH = ': its batch was stopped'

local function cancellation(id, cause)
  return 'job ' .. id .. ' was cancelled' .. cause
end

local function cancel(id, cause)
  end_job(id, {status = 'cancelled', code = 'cancelled', message = cancellation(id, cause)})
end

-- Cancel whatever is left of a batch. Articles that had not started get no record of their own.
local function close_batch(id)
  local children = call('SMEMBERS', KEY.OPEN_CHILDREN .. id)
  for _, child in ipairs(children) do cancel(child, WITH_ITS_BATCH) end
  local unstarted = call('LLEN', KEY.PARTS .. id) / 2 - call('SCARD', KEY.SKIPPED .. id)
  call('UNLINK', KEY.PARTS .. id, KEY.SKIPPED .. id)
  call('ZREM', KEY.BATCHES, id)
  if unstarted > 0 then
    call('HINCRBY', KEY.JOB .. id, 'cancelled', unstarted)
    count('batched', -unstarted)
    count('jobs:cancelled', unstarted)
  end
  local counts = call('HMGET', KEY.JOB .. id, 'total', 'done', 'failed', 'cancelled')
  return string.format('{"total":%d,"done":%d,"failed":%d,"cancelled":%d}', unpack(counts))
end

local function end_batch_if_complete(id)
  local batch = load_job(id)
  if batch.state == 'running' and batch.stage == 'batch'
      and batch.done + batch.failed + batch.cancelled == tonumber(batch.total) then
    end_job(id, {status = 'done', json = string.format('{"schema":%d,"id":%s}', SCHEMA, cjson.encode(id))})
  end
end

local function count_ending(job, ending)
  count('jobs:' .. ending.status)
  if ending.status == 'cancelled' then return end
  if ending.code then count('errors:' .. ending.code) end
  local seconds, bucket = (NOW - job.accepted) / 1000, 'inf'
  for bound in string.gmatch(LATENCY_BUCKETS, '%S+') do
    if seconds <= tonumber(bound) then bucket = bound break end
  end
  observe('latency', bucket, seconds)
end

local function bury(id, job, ending, retention)
  local position = call('XADD', KEY.DEAD, '*', 'id', id, 'name', job.name or '',
    'code', ending.code, 'message', ending.message, 'entry', job.entry)
  if call('EXISTS', KEY.INPUT .. id) == 1 then
    call('RENAME', KEY.INPUT .. id, KEY.DEAD_INPUT .. position)
    call('PEXPIRE', KEY.DEAD_INPUT .. position, retention)
  end
  call('HSET', KEY.JOB .. id, 'dead', position)
end

-- `ending` has `status`; then `json`, or an error's `code` and `message`; and perhaps the `article`'s own id.
function end_job(id, ending)
  local job, retention = load_job(id), retention_ms()
  call('HSET', KEY.JOB .. id, 'state', ending.status, 'ended', whole(NOW))
  call('HDEL', KEY.JOB .. id, 'epoch', 'stage', 'build', 'worker', 'size', 'name')
  drop_lease(id, job)
  if job.state == 'waiting' then call('XDEL', KEY.INTAKE, job.entry) end

  local json = ending.json or error_json(id, ending.code, ending.message)
  if job.total then json = with_member(json, 'batch', close_batch(id)) else count_ending(job, ending) end
  local about = string.format('{"id":%s,"entry":"%s","accepted":"%s","ended":"%s"}',
    cjson.encode(id), job.entry, iso_time(tonumber(job.accepted)), iso_time(NOW))
  if ending.article then about = with_member(about, 'article', cjson.encode(ending.article)) end
  call('SET', KEY.RESULT .. id, with_member(json, 'job', about), 'PX', retention)

  if ending.status == 'failed' then bury(id, job, ending, retention) end
  call('UNLINK', KEY.INPUT .. id, KEY.WORK .. id)
  call('PEXPIRE', KEY.JOB .. id, retention)
  announce(id, ending.status, job.entry)
  call('PUBLISH', KEY.ENDED .. id, ending.status)

  if job.parent and call('SREM', KEY.OPEN_CHILDREN .. job.parent, id) == 1 then
    call('HINCRBY', KEY.JOB .. job.parent, ending.status, 1)
    end_batch_if_complete(job.parent)
  end
end

local function drop_dead(position)
  call('UNLINK', KEY.DEAD_INPUT .. position)
  return call('XDEL', KEY.DEAD, position)
end

-- Remove a job, its result and its children. One that is unfinished ends first, as cancelled.
local function erase(id)
  local state, dead, children = unpack(call('HMGET', KEY.JOB .. id, 'state', 'dead', 'total'))
  if is_unfinished({state = state}) then cancel(id, ': a later message with the same id replaced it') end
  if dead then drop_dead(dead) end
  for number = 1, tonumber(children) or 0 do erase(id .. '~' .. number) end
  call('UNLINK', KEY.JOB .. id, KEY.RESULT .. id)
end

-- By the time a position expires, so has every result before it.
function exported.mark_export(name, position)
  even_when_full()
  call('SET', KEY.EXPORT .. name, position, 'PX', retention_ms())
end

-- For the only consumer of a private Redis: take results, and leave no trace of their jobs.
function exported.collect(position, ...)
  local results = {}
  for i, id in ipairs({...}) do
    results[i] = call('GET', KEY.RESULT .. id)
    erase(id)
  end
  call('XTRIM', KEY.RESULTS, 'MINID', position)
  return results
end
