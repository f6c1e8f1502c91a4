-- One row per line of an order in `orders`: how it turned out, and whether it got everything.
-- model: per order, view
-- key: line_key
with judged as (
    select
        lines.*,
        months.is_covered,
        own.ship_promise,
        own.delivery_promise,
        case
            when own.line_key is null then order_outcome
            when promise_basis = 'delivery' then own.delivery_outcome
            else own.ship_outcome
        end as by_dates,
        case
            when order_outcome = 'cancelled' or is_cancelled then 'cancelled'
            when not needs_shipping then 'unknown'
            when is_on_time is not null and (by_dates = 'unknown' or promise_basis is null)
                then if(is_on_time, 'on_time', 'late')
            else by_dates
        end as line_outcome
    from mart_line_quantities as lines
    inner join int_otif_months as months using (client_key, due_month)
    left join int_line_outcomes as own on lines.line_key = own.line_key
)

select
    order_key, client_id, line_key, line_id, variant_id, due_date, line_outcome, is_cancelled,
    units_ordered, units_picked, units_due, units_short, got_enough,
    is_to_ship and order_outcome <> 'cancelled' as is_in_service,
    line_value::decimal(18, 2) as line_value,
    coalesce(ship_promise, promised_date)::timestamp as promised_date,
    coalesce(delivery_promise, promised_delivery_date)::timestamp as promised_delivery_date,
    ship_date::timestamp as ship_date,
    delivered_date::timestamp as delivered_date,
    case
        when not is_covered then null
        when is_not_on_time(line_outcome) then false
        when line_outcome <> 'on_time' then null
        when got_enough and units_short > 0 then true
        else coalesce(is_in_full, got_enough, is_otif)
    end as is_line_otif,
    columns('^kept_')
from judged
