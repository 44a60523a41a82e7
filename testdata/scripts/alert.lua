-- Passes every reading on, and writes an alert when a sensor goes over the limit. It must come back
-- under the limit before it can raise another.
--
--   tjoin process --script alert.lua -k sensor -t ts --side alerts=alerts.csv readings.csv

local LIMIT = 100

local alert = side("alerts", { "number", "sensor", "time", "value" })

shared.alerts = 0

function on_left(record, state, time)
  local value = tonumber(record.value) or error("the value is not a number")
  if value > LIMIT and not state.is_over then
    shared.alerts = shared.alerts + 1
    alert { number = shared.alerts, sensor = key(), time = format_time(time), value = record.value }
  end
  state.is_over = value > LIMIT or nil -- an empty state takes no memory
  emit(record)
end
