-- The live workers, and the reaper.

local MAX_VANISHINGS = 10
local MAX_REAPED = 200
local MAX_FORGOTTEN = 5000

local function remove_worker(name)
  local details = call('HGET', KEY.WORKER_DETAILS, name)
  call('ZREM', KEY.WORKERS, name)
  call('HDEL', KEY.WORKER_DETAILS, name)
  if not details then return end
  local build = cjson.decode(details).build
  call('HDEL', KEY.SLOTS .. build, name)
  if call('EXISTS', KEY.SLOTS .. build) == 0 then
    -- Nobody is left to take these messages, so their jobs need not wait out their leases.
    call('UNLINK', KEY.TASKS .. build)
    for _, id in ipairs(call('SMEMBERS', KEY.FLIGHT .. build)) do call('ZADD', KEY.LEASES, 'XX', whole(NOW), id) end
  end
end

-- Renew the worker's lease, and those of its running tasks: `...` is id, epoch and stage, repeated.
-- Returns the slots and the jobs in flight of the worker's build.
function exported.heartbeat(name, build, lease_ms, slots, details, retention, stages, ...)
  even_when_full()
  local worker, tasks = caller(name, build, lease_ms), {...}
  call('ZADD', KEY.WORKERS, worker.lease_end, name)
  call('HSET', KEY.WORKER_DETAILS, name, details)
  call('HSET', KEY.SLOTS .. build, name, slots)
  for _, key in ipairs({KEY.WORKERS, KEY.WORKER_DETAILS, KEY.SLOTS .. build}) do call('PEXPIRE', key, DAY_MS) end
  call('HSET', KEY.STATS, 'retention', retention, 'stages', stages)
  for i = 1, #tasks, 3 do
    local id = tasks[i]
    if holds(id, tasks[i + 1]) then
      call('ZADD', KEY.LEASES, worker.lease_end, id)
      call('HSET', KEY.JOB .. id, 'stage', tasks[i + 2], 'worker', name)
    end
  end
  return {slots_of(build), call('SCARD', KEY.FLIGHT .. build)}
end

function exported.leave(name)
  even_when_full()
  remove_worker(name)
end

-- Start again each job whose lease has run out, and return the tickets. Forget what is older than the retention.
function exported.reap(name, build, lease_ms)
  local room = has_room()
  even_when_full()
  local oldest = whole(math.max(0, NOW - retention_ms()))
  call('XTRIM', KEY.RESULTS, 'MINID', oldest)
  -- Their content may have been stored under a longer retention.
  for _, dead in ipairs(call('XRANGE', KEY.DEAD, '-', oldest, 'COUNT', MAX_FORGOTTEN)) do drop_dead(dead[1]) end
  for _, gone in ipairs(call('ZRANGEBYSCORE', KEY.WORKERS, '-inf', whole(NOW))) do remove_worker(gone) end
  if not room then return {} end

  local worker, tickets = caller(name, build, lease_ms), {}
  for _, id in ipairs(call('ZRANGEBYSCORE', KEY.LEASES, '-inf', whole(NOW))) do
    local job = load_job(id)
    if not job.state then
      -- Its record was deleted by hand, or evicted.
      drop_lease(id, {build = build})
    elseif not is_newer(job) then
      if call('EXISTS', KEY.SLOTS .. job.build) == 0 then call('UNLINK', KEY.TASKS .. job.build) end
      local vanished = (job.worker or '') ~= '' and not call('ZSCORE', KEY.WORKERS, job.worker)
      if vanished and call('HINCRBY', KEY.JOB .. id, 'vanishings', 1) > MAX_VANISHINGS then
        end_job(id, {status = 'failed', code = 'crashed', message = string.format(
          'a whole worker vanished %d times while it ran this job; see whether the workers are killed for lack of '
          .. 'memory, then use `medgist dead retry`', MAX_VANISHINGS + 1)})
      else
        tickets[#tickets + 1] = restart(id, job, worker, vanished and 'vanished' or 'lost')
      end
      if #tickets == MAX_REAPED then break end
    end
  end
  return tickets
end
