-- One row per pending order whose terms set a fine: the fine if all that is still open is late.
-- model: per order, view
-- key: order_key
select
    order_key,
    fine as fine_at_stake,
    currency,
    true as can_be_fined
from int_order_fines
where is_pending
