-- One row per order with returns: its refunds, which are the larger of its own and theirs.
-- model: global, view
-- key: order_key
select
    order_key,
    sum(refunded_amount) as refund_with_returns
from mart_returns
where has_order and currency is not distinct from order_currency
group by order_key
