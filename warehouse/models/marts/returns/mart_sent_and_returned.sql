-- One row per line that went out, and one per return and product: both sides of the return rate.
-- Units are in the row of their order's currency, so a refund in another has a row of its own.
-- model: global, view
-- key: none
with both_sides as (
    select
        sent.* exclude (line_key),
        'unknown' as return_reason,
        false as is_return
    from int_sent_units as sent
    -- Without any returns of a client in the data, nothing says that none came back.
    where sent.client_id in (select known.client_id from int_return_clients as known)
    union all by name
    select
        * exclude (order_currency) replace (
            if(has_order, order_currency, currency) as currency,
            if(has_order and currency is distinct from order_currency, null, refunded_amount)
                as refunded_amount
        )
    from mart_returns
    union all by name
    select
        * exclude (order_currency, quantity, rated_units, processing_hrs) replace (
            false as is_return
        )
    from mart_returns
    where has_order and currency is distinct from order_currency and refunded_amount is not null
)

select
    both_sides.* replace (coalesce(currency, only_currency) as currency),
    has_order is null as is_sent,
    coalesce(ordered_on >= open_from, false) as is_still_open,
    return_days
from both_sides
left join int_return_clients using (client_id)
