-- view
-- One row per order in `orders`: its outcome, and whether it was complete.
with based as (
    select
        promises.*,
        ship_promise is not null
        and (on_time_basis = 'ship' or delivery_promise is null) as is_on_ship
    from int_order_promises as promises
    cross join set_service
)

select
    order_key,
    stages.client_key,
    stages.client_id,
    stages.placed_at::timestamp as order_date,
    based.ship_promise::timestamp as promised_date,
    based.delivery_promise::timestamp as promised_delivery_date,
    stages.shipped_at::timestamp as ship_date,
    stages.delivered_at::timestamp as delivered_date,
    -- Hour marks passed, counted in elapsed time so that a change of clocks adds none.
    unless_stray(
        floor((
            epoch(stages.shipped_at) - epoch(stages.placed_at)
            + epoch(stages.placed_at::timestamp) % 3600
        ) / 3600)::bigint,
        24, int_stray_orders.order_key is not null
    ) as cycle_time_hrs,
    coalesce(orders.order_status, lines.line_status) as order_status,
    try_cast(coalesce(orders.order_value, lines.lines_value) as decimal(14, 2)) as order_value,
    if(
        orders.order_value is null, coalesce(lines.lines_currency, orders.currency), orders.currency
    ) as currency,
    orders.refunded_amount,
    orders.discount_amount,
    if(stages.is_cancelled, 'cancelled', coalesce(based.ship_outcome, 'unknown'))
        as ship_outcome,
    if(
        stages.is_cancelled, 'cancelled', coalesce(based.delivery_outcome, 'unknown')
    ) as delivery_outcome,
    coalesce(orders.is_on_time, lines.is_on_time) as on_time_flag,
    coalesce(orders.is_in_full, lines.is_in_full) as in_full_flag,
    coalesce(orders.is_otif, lines.is_otif) as otif_flag,
    coalesce(if(is_on_ship, based.ship_outcome, based.delivery_outcome), 'unknown') as by_dates,
    case
        when stages.is_cancelled then 'cancelled'
        when by_dates <> 'unknown' or on_time_flag is null then by_dates
        else if(on_time_flag, 'on_time', 'late')
    end as outcome,
    case
        when is_on_ship then if(is_by_sla, 'sla', 'ship')
        when based.delivery_promise is not null then 'delivery'
    end as promise_basis,
    coalesce(
        if(stages.is_cancelled, null, if(is_on_ship, missed_ship_day, missed_delivery_day)),
        if(is_on_ship, based.ship_promise, based.delivery_promise)::date,
        coalesce(stages.placed_at, stages.shipped_at, stages.delivered_at)::date
    ) as due_date,
    case
        when outcome = 'on_time' then 0
        when outcome <> 'cancelled' then if(is_on_ship, ship_days_late, delivery_days_late)
    end as days_late,
    coalesce(
        if(is_on_ship, is_ship_promise_moved, is_delivery_promise_moved), false
    ) as is_promise_moved,
    if(is_on_ship, next_ship_promise, next_delivery_promise) as next_promise_at,
    coalesce(has_left and lines.quantity_lines > 0 and lines.units is not null, false)
        as has_quantities,
    case
        when has_quantities and lines.full_lines < lines.quantity_lines then false
        when has_quantities and lines.quantity_lines = lines.total_lines then true
    end as by_quantities,
    if(
        outcome in ('cancelled', 'pending'), null, coalesce(in_full_flag, by_quantities)
    ) as is_complete,
    coalesce(
        orders.has_in_full_column or lines.has_in_full_column
        or (lines.has_picked_column and lines.quantity_lines > 0),
        false
    ) as has_in_full_columns,
    lines.* exclude (
        order_key, promised_date, promised_delivery_date, is_on_time, is_in_full, is_otif
    )
from based
inner join int_order_stages as stages using (order_key)
inner join int_order_fields as orders using (order_key)
left join int_order_lines as lines using (order_key)
left join int_stray_orders using (order_key)
