-- The state of the whole system, now and lately.

local SAMPLE_MS, SAMPLES = 5000, 720

local function live_workers()
  return call('ZRANGEBYSCORE', KEY.WORKERS, '(' .. whole(NOW), '+inf')
end

local function oldest_waiting_ms()
  local entry = next_message()
  local oldest = entry and accepted_ms(entry) or NOW
  for _, id in ipairs(call('ZRANGE', KEY.BATCHES, 0, 999)) do
    oldest = math.min(oldest, tonumber(call('HGET', KEY.JOB .. id, 'accepted')) or NOW)
  end
  return NOW - oldest
end

function exported.snapshot()
  local workers = {}
  for i, name in ipairs(live_workers()) do workers[i] = call('HGET', KEY.WORKER_DETAILS, name) end
  local used, limit = memory()
  return {NOW, call('HGETALL', KEY.STATS), workers, backlog(), oldest_waiting_ms(),
    call('ZCARD', KEY.LEASES), call('XLEN', KEY.DEAD), used, limit}
end

-- Add a sample to the history, if one is due. Counters are cumulative; a histogram gives its sum and its count.
function exported.sample()
  if NOW - (call('HGET', KEY.STATS, 'sampled') or 0) < SAMPLE_MS then return end
  even_when_full()
  call('HSET', KEY.STATS, 'sampled', whole(NOW))
  local sample = {backlog = backlog(), in_flight = call('ZCARD', KEY.LEASES), workers = #live_workers()}
  for field, value in pairs(as_table(call('HGETALL', KEY.STATS))) do
    local name, last = string.match(field, '^(.*):(.*)$')
    if name == 'jobs' or last == 'sum' then
      sample[field] = tonumber(value)
    elseif name == 'latency' or string.match(field, '^stage:') then
      sample[name .. ':count'] = (sample[name .. ':count'] or 0) + value
    end
  end
  call('XADD', KEY.HISTORY, 'MAXLEN', SAMPLES + 1, '*', 'sample', cjson.encode(sample))
  call('PEXPIRE', KEY.HISTORY, SAMPLE_MS * SAMPLES)
end
