-- One row per order with lines that has missed or is pending, under terms with a fine: the value
-- that the fine's percentage is of. For a pending order, that is the lines that are still open.
-- model: per order, stored
-- key: order_key
-- needs: set_fines
with orders as (
    select
        order_key,
        outcome,
        is_in_full as is_order_in_full,
        currency as order_currency
    from int_order_verdicts
    inner join int_client_terms using (terms_key)
    semi join set_fines using (terms_no)
    where has_missed or outcome = 'pending'
),

shares as (
    select
        order_key,
        is_to_ship,
        if(currency <> order_currency, null, line_value) as known_value,
        bool_or(is_not_on_time(line_outcome)) over (partition by order_key) as has_late_line,
        -- How much of the line counts, from 0 to 1. It is empty where the files do not tell.
        case
            when not is_to_ship then 0
            when outcome = 'pending' then (line_outcome = 'pending')::integer
            when is_not_on_time(line_outcome) then 1
            -- Only the order's own flag says that it was late, and so speaks for all its lines.
            when is_not_on_time(outcome) and not has_late_line then 1
            when line_outcome = 'pending' or is_order_in_full or is_in_full then 0
            when not got_enough then units_short / units_due
            when got_enough is null and not coalesce(is_in_full, is_order_in_full) then null
            else 0
        end as share
    from mart_line_outcomes
    inner join orders using (order_key)
),

summed as (
    select
        order_key,
        sum(if(share = 1, known_value, (known_value * share)::decimal(18, 6))) as lines_value,
        -- A flag may say that an order was short, although no line shows by how much.
        count(share) = count(*) and max(share) > 0 as is_measured,
        bool_and(share = 0 or known_value is not null) as has_prices,
        bool_and(is_to_ship) and (count(*) = 1 or min(share) = 1) as is_share_of_order,
        max(share) as share
    from shares
    group by order_key
)

select
    order_key,
    case
        when not is_measured then null
        when has_prices then lines_value
        -- Without prices, the order's own value will do if nothing has to be shared out.
        when is_share_of_order then (stg_orders.order_value * share)::decimal(18, 6)
    end as fined_value
from summed
inner join stg_orders using (order_key)
