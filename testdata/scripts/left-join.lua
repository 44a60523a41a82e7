-- A left join with a timeout: each LEFT record takes the first RIGHT record of its key that comes
-- within 15 minutes, or is written alone. These two give the same rows:
--
--   tjoin process --script left-join.lua -k order_id -t ts orders.csv payments.csv
--   tjoin reconcile --between 0,15m --join left -k order_id -t ts orders.csv payments.csv

local TIMEOUT = duration("15m")

-- A key's state is a queue of the records that wait, all of one side. At equal times RIGHT comes
-- first, so a RIGHT record waits too, though only until time moves on.

local function push(state, record, side, deadline)
  state.side, state.first, state.last = side, state.first or 1, (state.last or 0) + 1
  state[state.last] = record
  set_timer(deadline)
end

local function pop(state)
  local first = state.first
  local record = state[first]
  state[first], state.first = nil, first + 1
  if first == state.last then
    state.side, state.first, state.last = nil, nil, nil
  end
  return record
end

function on_left(record, state, time)
  if state.side == "right" then
    emit(record, pop(state))
  else
    push(state, record, "left", time + TIMEOUT)
  end
end

function on_right(record, state, time)
  if state.side == "left" then
    emit(pop(state), record)
  else
    push(state, record, "right", time)
  end
end

function on_timer(time, state)
  while state.side == "right" do
    pop(state)
  end
  while state.side == "left" and time_of(state[state.first]) + TIMEOUT <= time do
    emit(pop(state))
  end
end

function on_keyless(record, side)
  if side == "left" then
    emit(record)
  end
end
