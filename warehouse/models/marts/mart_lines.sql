-- One row per line of an order in `orders`: how it turned out, and whether it got everything.
-- model: per order, view
-- key: line_key
select
    order_key, lines.client_id, line_key, line_id, variant_id, due_date, line_outcome, is_cancelled,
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
from mart_line_outcomes as lines
inner join int_otif_months using (client_key, due_month)
