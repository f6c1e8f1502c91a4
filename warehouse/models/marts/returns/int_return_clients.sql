-- One row per client that has returns: its currency if it has only one, and the first order day
-- whose returns are still coming in. That is as far as its returns go, less the days within which
-- nine of ten of them came back, or without such dates 30.
-- model: global, stored
-- key: client_id
-- needs: src_returns
with currencies as (
    select client_id, if(count(*) = 1, min(currency), null) as only_currency
    from (
        select client_id, currency from int_order_verdicts
        union distinct
        select client_id, currency from stg_returns
    ) as named
    where currency is not null
    group by client_id
),

nows as (
    select client_id, max(now_at)::date as now_day from int_client_now
    group by client_id
),

waits as (
    select
        stg_returns.client_id,
        -- A line of an order often only repeats the order's date.
        quantile_disc(returned_at::date - placed_at::date, 0.9) filter (
            returned_at::date >= placed_at::date
            and not (is_among_orders and returned_at = placed_at)
        ) as wait_days,
        max(returned_at)::date as last_day,
        bool_or(is_among_orders) as has_returns_among_orders
    from stg_returns
    left join int_order_stages using (order_key)
    group by stg_returns.client_id
)

select
    client_id,
    only_currency,
    coalesce(wait_days, 30)::integer as return_days,
    -- Returns among orders are as current as the orders. A file of returns may be older.
    coalesce(if(has_returns_among_orders, null, last_day), now_day) - return_days + 1 as open_from
from waits
left join currencies using (client_id)
left join nows using (client_id)
