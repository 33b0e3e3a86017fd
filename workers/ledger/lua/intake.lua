-- Messages in the intake, and the records that make them findable while they wait.

local MAX_ID_CHARACTERS = 200
local MEMORY_SHARE = 0.8 -- the rest is the room that accepted jobs need to finish
local SURVEY_ENTRIES, SURVEY_BYTES = 500, 8000000

-- One UTF-8 character each, without controls, surrogates and the tilde.
local ID_CHARACTERS = {
  '[ -}]', '\194[\160-\191]', '[\195-\223][\128-\191]',
  '\224[\160-\191][\128-\191]', '\237[\128-\159][\128-\191]', '[\225-\236\238\239][\128-\191][\128-\191]',
  '\240[\144-\191][\128-\191][\128-\191]', '[\241-\243][\128-\191][\128-\191][\128-\191]',
  '\244[\128-\143][\128-\191][\128-\191]',
}

local function is_usable_id(id)
  if #id > 4 * MAX_ID_CHARACTERS then return false end
  local characters = 0
  for _, pattern in ipairs(ID_CHARACTERS) do
    local found
    id, found = string.gsub(id, pattern, ' ')
    characters = characters + found
    if characters == #id then break end
  end
  return characters == #id and characters >= 1 and characters <= MAX_ID_CHARACTERS
end

-- The same options give the same text, however the JSON was spaced and ordered.
local function canonical(options)
  if not options or options == '' then return '' end
  local ok, text = pcall(function()
    assert(string.match(options, '^%s*{'))
    local members = {}
    for name, value in pairs(cjson.decode(options)) do members[#members + 1] = name .. '=' .. cjson.encode(value) end
    table.sort(members)
    return table.concat(members, ',')
  end)
  return ok and text or '?' .. options
end

local function fingerprint(content_sha1, options)
  return redis.sha1hex(content_sha1 .. canonical(options))
end

local function is_same_job(id, job, print)
  if job.fingerprint ~= print then return false end
  -- Someone may have deleted the entry or the result by hand.
  if job.state == 'waiting' then return #call('XRANGE', KEY.INTAKE, job.entry, job.entry) == 1 end
  return job.state == 'running' or (job.state == 'done' and call('EXISTS', KEY.RESULT .. id) == 1)
end

local function is_before(entry, other)
  local time, sequence = entry_parts(entry)
  local other_time, other_sequence = entry_parts(other)
  return time < other_time or (time == other_time and sequence < other_sequence)
end

local function create_job(id, entry, print)
  erase(id)
  call('HSET', KEY.JOB .. id, 'schema', SCHEMA, 'state', 'waiting', 'entry', entry,
    'accepted', whole(accepted_ms(entry)), 'fingerprint', print)
end

-- The first message after an entry, or the first of all.
local function next_message(after)
  local found = call('XRANGE', KEY.INTAKE, after and '(' .. after or '-', '+', 'COUNT', 1)[1]
  if found then return found[1], as_table(found[2]) end
end

-- Give a message its job, if it has none. Returns the job's id, or nil and 'newer' or 'removed'.
-- A message with an unusable id goes by its entry; a worker then fails it with the reason.
local function register(entry, message)
  if is_newer(message) then return nil, 'newer' end
  local id = message.id or entry
  if call('HGET', KEY.JOB .. id, 'entry') ~= entry and not is_usable_id(id) then id = entry end
  local job = load_job(id)
  if is_newer(job) then return nil, 'newer' end
  if job.entry == entry and job.state == 'waiting' then return id end

  local print = fingerprint(redis.sha1hex(message.content or ''), message.options)
  if not is_same_job(id, job, print) then
    if not (job.entry and is_before(entry, job.entry)) then
      create_job(id, entry, print)
      return id
    end
    -- A later message has replaced this one already.
    announce(id, 'cancelled', entry)
    count('jobs:cancelled')
  end
  call('XDEL', KEY.INTAKE, entry)
  return nil, 'removed'
end

-- Register some of the messages that producers have added with a bare XADD. True if none is left.
local function survey()
  local entry, bytes = call('HGET', KEY.STATS, 'surveyed'), 0
  for _ = 1, SURVEY_ENTRIES do
    local message
    entry, message = next_message(entry)
    if not entry or not has_room() then return true end
    register(entry, message)
    call('HSET', KEY.STATS, 'surveyed', entry)
    bytes = bytes + #(message.content or '')
    if bytes > SURVEY_BYTES then break end
  end
  return false
end

local function is_nearly_full()
  local used, limit = memory()
  return limit > 0 and used > MEMORY_SHARE * limit
end

-- Returns {'accepted' or 'duplicate', id, entry}, or {'memory'}, {'backlog'} or {'newer'}.
function exported.submit(id, content_sha1, options, max_backlog, ...)
  local nearly_full = is_nearly_full()
  local surveyed = not nearly_full and survey()
  local job, print = id ~= '' and load_job(id) or {}, fingerprint(content_sha1, options)
  if is_newer(job) then return {'newer'} end
  local same = is_same_job(id, job, print)
  if same and not next_message(call('HGET', KEY.STATS, 'surveyed')) then return {'duplicate', id, job.entry} end
  if nearly_full then return {'memory'} end
  if max_backlog ~= '' and backlog() >= tonumber(max_backlog) then return {'backlog'} end

  local entry = call('XADD', KEY.INTAKE, '*', 'schema', SCHEMA, ...)
  -- A message that has not been seen yet may replace the job, so `register` must judge this one in its turn.
  if same then return {'duplicate', id, job.entry} end
  if id == '' then id = entry end
  create_job(id, entry, print)
  if surveyed then call('HSET', KEY.STATS, 'surveyed', entry) end
  return {'accepted', id, entry}
end

-- A batch's article that has not started has no record: it waits, or it was cancelled with the batch.
local function unstarted_child(id)
  local parent, number = string.match(id, '^(.*)~([1-9]%d*)$')
  local batch = parent and load_job(parent) or {}
  if not batch.total or tonumber(number) <= tonumber(batch.started) or tonumber(number) > tonumber(batch.total) then
    return {}, false
  end
  local record = {'schema', batch.schema, 'entry', batch.entry, 'accepted', batch.accepted, 'state', 'waiting'}
  if is_unfinished(batch) then return record, false end
  record[8], record[9], record[10] = 'cancelled', 'ended', batch.ended
  return record, error_json(id, 'cancelled', cancellation(id, WITH_ITS_BATCH))
end

-- Returns whether every message has been seen; then each job's record, and its result if that is wanted.
function exported.look_up(with_results, ...)
  local reply = {survey() and 1 or 0}
  for _, id in ipairs({...}) do
    local record, json = call('HGETALL', KEY.JOB .. id), with_results == '1' and call('GET', KEY.RESULT .. id)
    if #record == 0 then record, json = unstarted_child(id) end
    reply[#reply + 1] = {record, json}
  end
  return reply
end

function exported.cancel(id)
  even_when_full()
  local job = load_job(id)
  if not job.state and unstarted_child(id)[8] == 'waiting' then
    -- It ends here and now; its place in the batch is skipped when its turn comes.
    local parent = string.match(id, '^(.*)~')
    local batch = load_job(parent)
    call('HSET', KEY.JOB .. id, 'schema', SCHEMA, 'state', 'running', 'entry', batch.entry,
      'accepted', batch.accepted, 'parent', parent)
    call('SADD', KEY.OPEN_CHILDREN .. parent, id)
    call('SADD', KEY.SKIPPED .. parent, id)
    count('batched', -1)
    job = load_job(id)
  end
  if is_unfinished(job) and not is_newer(job) then cancel(id, '; submit it again to run it') end
end
