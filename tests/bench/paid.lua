-- Pairs an order with its payment. The case's --ttl forgets the orders that are not paid in time.
local LIMIT = duration("15m")

-- At equal times the payment comes first.
function on_left(order, state, time)
  if state.paid == time then
    emit(order, state.payment)
  else
    state.order, state.ordered = order, time
  end
end

function on_right(payment, state, time)
  if state.order and time - state.ordered <= LIMIT then
    emit(state.order, payment)
    state.order, state.ordered = nil, nil
  else
    state.payment, state.paid = payment, time
  end
end
