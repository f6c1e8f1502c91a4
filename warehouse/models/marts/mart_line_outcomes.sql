-- One row per line of an order in `orders`: its quantities, and how its promise turned out.
-- model: per order, view
-- key: line_key
select
    lines.*,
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
left join int_line_outcomes as own on lines.line_key = own.line_key
