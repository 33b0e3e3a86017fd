-- Jobs in flight: how they get there, start again and leave.

local JOBS_PER_SLOT = 4 -- the window: enough that no process idles, few enough that no lease runs out in the broker
local MAX_STRIKES = 3
local MAX_ADMISSION_STEPS, MAX_ADMISSION_BYTES = 200, 8000000
local INPUT_FIELDS = {'content', 'id', 'name', 'options', 'meta', 'part'}

local function lease(id, size, worker)
  local epoch = count('epoch')
  call('HSET', KEY.JOB .. id, 'state', 'running', 'epoch', epoch, 'build', worker.build, 'size', size)
  call('ZADD', KEY.LEASES, worker.lease_end, id)
  call('SADD', KEY.FLIGHT .. worker.build, id)
  return {id, epoch, tonumber(size), 0}
end

local function restart(id, job, worker, reason)
  if job.build ~= worker.build then
    -- Outputs of other code or other models must not mix with ours.
    drop_lease(id, job)
    call('UNLINK', KEY.WORK .. id)
  end
  if reason then
    count('retries:' .. reason)
    call('HINCRBY', KEY.JOB .. id, 'retries', 1)
  end
  call('HDEL', KEY.JOB .. id, 'worker')
  return lease(id, job.size, worker)
end

-- Returns whether it looked at a message, and the ticket if that gave a job.
local function admit_message(worker)
  local cursor = 'passed:' .. SCHEMA
  local entry, message = next_message()
  if not entry then return false end
  local id, problem = register(entry, message)
  if problem == 'newer' then
    -- The head of the stream waits for a newer worker: go on from the last message that was passed over.
    entry, message = next_message(call('HGET', KEY.STATS, cursor) or entry)
    if not entry then return false end
    id, problem = register(entry, message)
    if problem == 'newer' then call('HSET', KEY.STATS, cursor, entry) end
  end
  if not id then return true end

  local fields = {'schema', SCHEMA}
  for _, name in ipairs(INPUT_FIELDS) do
    if message[name] then
      fields[#fields + 1] = name
      fields[#fields + 1] = message[name]
    end
  end
  call('HSET', KEY.INPUT .. id, unpack(fields))
  call('HSET', KEY.JOB .. id, 'stage', 'split', 'name', string.sub(message.name or '', 1, 1000))
  call('XDEL', KEY.INTAKE, entry)
  return true, lease(id, #(message.content or ''), worker)
end

-- The next article of the batch whose turn it is.
local function admit_child(worker)
  local parent, batch
  for _, candidate in ipairs(call('ZRANGE', KEY.BATCHES, 0, 99)) do
    batch = load_job(candidate)
    if not is_newer(batch) then parent = candidate break end
  end
  if not parent then return false end

  local part = call('LPOP', KEY.PARTS .. parent, 2)
  if call('EXISTS', KEY.PARTS .. parent) == 1 then
    call('ZADD', KEY.BATCHES, count('turn'), parent)
  else
    call('ZREM', KEY.BATCHES, parent)
  end
  if not part then return true end
  local id = parent .. '~' .. call('HINCRBY', KEY.JOB .. parent, 'started', 1)
  if call('SREM', KEY.SKIPPED .. parent, id) == 1 then return true end

  local header, shared = cjson.decode(part[1]), call('HMGET', KEY.INPUT .. parent, 'options', 'meta')
  count('batched', -1)
  erase(id)
  call('HSET', KEY.INPUT .. id, 'schema', SCHEMA, 'part', part[1], 'content', part[2],
    'options', shared[1] or '', 'meta', shared[2] or '')
  call('HSET', KEY.JOB .. id, 'schema', SCHEMA, 'entry', batch.entry, 'accepted', batch.accepted,
    'parent', parent, 'stage', 'split', 'name', header.name)
  call('SADD', KEY.OPEN_CHILDREN .. parent, id)
  return true, lease(id, header.size, worker)
end

local function slots_of(build)
  local slots = 0
  for _, number in ipairs(call('HVALS', KEY.SLOTS .. build)) do slots = slots + number end
  return slots
end

-- Fill the window. Messages and batches take turns, so that neither keeps the other waiting.
-- Returns the tickets, and whether anything may still be waiting.
local function admit(worker)
  local tickets, bytes = {}, 0
  local window = JOBS_PER_SLOT * slots_of(worker.build)
  local room = window - call('SCARD', KEY.FLIGHT .. worker.build)
  for _ = 1, MAX_ADMISSION_STEPS do
    if #tickets >= room or bytes > MAX_ADMISSION_BYTES then break end
    local first, second = admit_message, admit_child
    if call('EXISTS', KEY.BATCHES) == 1 and count('alternation') % 2 == 0 then first, second = second, first end
    local moved, ticket = first(worker)
    if not moved then moved, ticket = second(worker) end
    if not moved then return tickets, false end
    if ticket then
      ticket[4] = backlog() >= window and 1 or 0
      tickets[#tickets + 1] = ticket
      bytes = bytes + ticket[3]
    end
  end
  return tickets, backlog() > 0
end

function exported.admit(name, build, lease_ms)
  if backlog() == 0 then return {{}, 0} end
  call('HSETNX', KEY.STATS, 'schema', SCHEMA) -- a full Redis refuses this, as it would refuse Celery's message
  local tickets, more = admit(caller(name, build, lease_ms))
  return {tickets, more and 1 or 0}
end

-- End a job with its result (`code` is empty) or its error. Returns the tickets of the jobs that take its place.
function exported.finish(name, build, lease_ms, id, epoch, timings, article, code, text)
  if not holds(id, epoch) then return {} end
  local room = has_room()
  even_when_full()
  record_timings(timings)
  local ending = code == '' and {status = 'done', json = text} or {status = 'failed', code = code, message = text}
  ending.article = article ~= '' and article or nil
  end_job(id, ending)
  return room and admit(caller(name, build, lease_ms)) or {}
end

-- Append to a batch that has `before` articles: `...` is headers and contents. With `last`, the batch gives up its
-- lease and ends with its children. Returns nothing if the ticket is stale, else the tickets of the jobs let in.
function exported.extend_batch(name, build, lease_ms, id, epoch, before, last, ...)
  local job = load_job(id)
  if job.epoch ~= epoch or (job.total or '0') ~= before then return false end
  local added = select('#', ...) / 2
  if not job.total then call('HSET', KEY.JOB .. id, 'started', 0, 'done', 0, 'failed', 0, 'cancelled', 0) end
  call('HSET', KEY.JOB .. id, 'total', before + added)
  if added > 0 then
    call('RPUSH', KEY.PARTS .. id, ...)
    call('ZADD', KEY.BATCHES, 'NX', count('turn'), id)
    count('batched', added)
  end
  if last == '1' then
    drop_lease(id, job)
    call('HDEL', KEY.JOB .. id, 'epoch', 'build', 'worker')
    call('HSET', KEY.JOB .. id, 'stage', 'batch')
    call('HDEL', KEY.INPUT .. id, 'content')
    end_batch_if_complete(id)
  end
  return (admit(caller(name, build, lease_ms)))
end

-- Start a job again, at no cost to it. Returns its new ticket, in a list.
function exported.requeue(name, build, lease_ms, id, epoch)
  if not holds(id, epoch) then return {} end
  even_when_full()
  return {restart(id, load_job(id), caller(name, build, lease_ms))}
end

-- The job killed its process, or had to be stopped. It starts again, or fails at the last strike.
function exported.strike(name, build, lease_ms, id, epoch, reason, code, message)
  if not holds(id, epoch) then return {} end
  even_when_full()
  if call('HINCRBY', KEY.JOB .. id, 'strikes', 1) < MAX_STRIKES then
    return {restart(id, load_job(id), caller(name, build, lease_ms), reason)}
  end
  end_job(id, {status = 'failed', code = code, message = message})
  return {}
end
