-- Failed jobs, by their positions in the stream of dead jobs.

-- A batch waits for its retried child again, and ends once more: with new counts, under the retry's entry.
local function reopen_batch(parent, child, entry)
  local batch = parent and load_job(parent) or {}
  if batch.state ~= 'running' and batch.state ~= 'done' then return end
  if batch.state == 'done' then
    call('HSET', KEY.JOB .. parent, 'state', 'running', 'stage', 'batch', 'entry', entry)
    call('HDEL', KEY.JOB .. parent, 'ended')
    call('PERSIST', KEY.JOB .. parent)
    call('UNLINK', KEY.RESULT .. parent)
  end
  call('HINCRBY', KEY.JOB .. parent, 'failed', -1)
  call('SADD', KEY.OPEN_CHILDREN .. parent, child)
  call('HSET', KEY.JOB .. child, 'parent', parent)
end

-- Put the message back at the end of the intake. Returns 'retried', 'gone' or 'memory'.
function exported.retry_dead(position)
  local dead, input = call('XRANGE', KEY.DEAD, position, position)[1], call('HGETALL', KEY.DEAD_INPUT .. position)
  if not dead or #input == 0 or is_newer(as_table(input)) then return 'gone' end
  if is_nearly_full() then return 'memory' end
  local id, message = as_table(dead[2]).id, as_table(input)
  local job = load_job(id)
  if not message.id then
    input[#input + 1] = 'id'
    input[#input + 1] = id
  end
  local entry = call('XADD', KEY.INTAKE, '*', unpack(input))
  drop_dead(position)
  if message.id and message.id ~= id then return 'retried' end -- its id is unusable, so it goes by its new entry
  create_job(id, entry, job.fingerprint or '')
  reopen_batch(job.parent, id, entry)
  return 'retried'
end

function exported.purge_dead(...)
  local purged = 0
  for _, position in ipairs({...}) do purged = purged + drop_dead(position) end
  return purged
end
