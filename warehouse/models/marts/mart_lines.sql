-- One row per line of an order in `orders`: how it turned out, and whether it got everything.
-- model: per order, view
-- key: line_key
with judged as (
    select
        lines.*,
        service.due_date,
        service.counts_for_fill and lines.units_ordered is not null as has_quantities,
        service.is_covered,
        service.outcome <> 'cancelled' and lines.needs_shipping and not lines.is_cancelled
            as is_in_service,
        terms.short_pct,
        own.ship_promise,
        own.delivery_promise,
        case
            when own.line_key is null then service.outcome
            when service.promise_basis = 'delivery' then own.delivery_outcome
            else own.ship_outcome
        end as by_dates,
        case
            when service.outcome = 'cancelled' or lines.is_cancelled then 'cancelled'
            when not lines.needs_shipping then 'unknown'
            when
                lines.is_on_time is not null
                and (by_dates = 'unknown' or service.promise_basis is null)
                then if(lines.is_on_time, 'on_time', 'late')
            else by_dates
        end as line_outcome
    from stg_lines as lines
    inner join mart_service as service on lines.order_key = service.order_key
    inner join mart_client_terms as terms on lines.client_id = terms.client_id
    left join int_line_outcomes as own on lines.line_key = own.line_key
)

select
    order_key, client_id, line_key, line_id, variant_id, due_date, line_outcome, is_in_service,
    is_cancelled, units_ordered, units_picked, line_value, ship_date, delivered_date,
    coalesce(ship_promise, promised_date) as promised_date,
    coalesce(delivery_promise, promised_delivery_date) as promised_delivery_date,
    if(is_in_service and has_quantities, units_short(units_ordered, units_picked), null)
        as units_short,
    if(is_in_service and has_quantities, is_enough(units_ordered, units_picked, short_pct), null)
        as got_enough,
    case
        when not is_covered then null
        when is_not_on_time(line_outcome) then false
        when line_outcome <> 'on_time' then null
        when got_enough and units_short > 0 then true
        else coalesce(is_in_full, got_enough, is_otif)
    end as is_line_otif,
    columns('^kept_')
from judged
