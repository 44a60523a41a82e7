columns = { "sensor", "since" }
local LIMIT = duration("5m")
function on_left(record, state, time)
  if state.seen then cancel_timer(state.seen + LIMIT) end
  state.seen = time
  set_timer(time + LIMIT)
end
function on_timer(time, state)
  emit { sensor = key(), since = format_time(state.seen) }
  state.seen = nil
end
