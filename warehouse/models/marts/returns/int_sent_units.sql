-- One row per line that went out, or per such order without lines: what could come back. Where the
-- files do not tell what has left, everything that is not cancelled has.
-- model: per order, view
-- key: order_key, line_key
with orders as (
    select
        order_key,
        stages.client_id,
        verdicts.currency,
        int_order_lines.units is not null as has_units_sent,
        coalesce(placed_at, shipped_at, delivered_at)::date as ordered_on,
        coalesce(shipped_at, delivered_at) is not null
        or stages.status_stage_no >= stage_number('shipped')
        or not (stages.needs_shipping and (is_shipping_recorded or is_delivery_recorded))
            as has_left
    from int_order_stages as stages
    left join int_order_lines using (order_key)
    left join int_order_verdicts as verdicts using (order_key)
    where not stages.is_cancelled
)

select
    order_key,
    orders.client_id,
    orders.currency,
    line_key,
    variant_id,
    ordered_on,
    case
        when units_picked is not null then greatest(units_picked, 0)
        -- Beside lines that have units sent, an empty cell means none.
        when has_units_sent then 0
        else lines.units_ordered
    end as units_sent,
    columns('^kept_')
from orders
left join stg_lines as lines using (order_key)
where
    lines.is_cancelled is not true and lines.needs_shipping is not false
    and (
        has_left or units_picked > 0 or lines.status_stage_no >= stage_number('shipped')
        or coalesce(lines.ship_date, lines.delivered_date) is not null
    )
