-- The three greatest values of each key in each window of ten minutes, every five minutes.
--
--   tjoin process --script top-n.lua -k sensor -t ts readings.csv

local N, SIZE, SLIDE = 3, duration("10m"), duration("5m")

columns = { "key", "window_start", "window_end", "rank", "value" }

-- A key's state has the leaders of each open window, by the window's start. Each keeps its text, so
-- that it is written as it was read.

local function offer(leaders, text, number)
  local place = #leaders + 1
  while place > 1 and number > leaders[place - 1].number do
    place = place - 1
  end
  if place <= N then
    table.insert(leaders, place, { text = text, number = number })
    leaders[N + 1] = nil
  end
end

function on_left(record, state, time)
  local text = record.value
  local number = tonumber(text) or error("the value is not a number")
  for start = time - time % SLIDE, time - SIZE + 1, -SLIDE do
    if not state[start] then
      state[start] = {}
      set_timer(start + SIZE - 1) -- the window's last instant
    end
    offer(state[start], text, number)
  end
end

function on_timer(time, state)
  local start = time + 1 - SIZE
  for rank, leader in ipairs(state[start]) do
    emit {
      key = key(),
      window_start = format_time(start),
      window_end = format_time(start + SIZE),
      rank = rank,
      value = leader.text,
    }
  end
  state[start] = nil
end
