-- Merges two sources into one current record for each key, and writes it whenever it changes. A
-- field keeps its last value until either source gives another.
--
--   tjoin process --script current.lua -k id -t ts accounts.csv contacts.ndjson

local FIELDS = { "name", "plan", "email", "phone" }

columns = { "id", "changed", table.unpack(FIELDS) }

function on_left(record, state, time)
  local has_changed = false
  for _, field in ipairs(FIELDS) do
    local value = record[field]
    if value and value ~= state[field] then
      state[field], has_changed = value, true
    end
  end
  if has_changed then
    state.id, state.changed = key(), format_time(time)
    emit(state)
  end
end

on_right = on_left
