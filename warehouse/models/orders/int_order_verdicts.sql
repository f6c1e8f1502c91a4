-- One row per order in `orders`: its outcome, whether it was complete, and the facts behind both.
-- model: per order, stored
-- key: order_key
with with_basis as (
    select
        promises.*,
        ship_promise is not null
        and (on_time_basis = 'ship' or delivery_promise is null) as is_on_ship
    from int_order_promises as promises
    inner join int_client_terms using (terms_key)
),

-- Of an order's two promises, one is judged.
judged_promises as (
    select
        order_key, ship_promise, delivery_promise, ship_outcome, delivery_outcome, has_left,
        has_used_grace, terms_key,
        case
            when is_on_ship then if(is_by_sla, 'sla', 'ship')
            when delivery_promise is not null then 'delivery'
        end as promise_basis,
        if(is_on_ship, ship_promise, delivery_promise) as promise_at,
        if(is_on_ship, next_ship_promise, next_delivery_promise) as next_promise_at,
        coalesce(if(is_on_ship, ship_outcome, delivery_outcome), 'unknown') as outcome_by_dates,
        if(is_on_ship, missed_ship_day, missed_delivery_day) as missed_day,
        if(is_on_ship, ship_days_late, delivery_days_late) as days_after_promise,
        if(is_on_ship, overdue_ship_day, overdue_delivery_day) as overdue_day,
        coalesce(if(is_on_ship, is_ship_promise_moved, is_delivery_promise_moved), false)
            as is_promise_moved
    from with_basis
),

-- What the order's own row leaves empty, its lines may say.
facts as (
    select
        judged_promises.*,
        stages.client_key, stages.client_id, stages.is_cancelled, stages.needs_shipping,
        stages.placed_at, stages.shipped_at, stages.delivered_at, stages.sample_no,
        orders.refunded_amount::decimal(18, 2) as refunded_amount,
        orders.discount_amount::decimal(18, 2) as discount_amount,
        lines.total_lines, lines.checked_lines, lines.accurate_lines, lines.timed_lines,
        lines.pick_time_sec, lines.units, lines.quantity_lines, lines.full_lines,
        lines.units_ordered, lines.units_short, lines.has_picked_column,
        lines.shipped_lines + lines.delivered_lines > 0 as has_dated_line,
        coalesce(orders.order_status, lines.line_status) as order_status,
        try_cast(coalesce(orders.order_value, lines.lines_value) as decimal(14, 2)) as order_value,
        coalesce(if(orders.order_value is null, lines.lines_currency, null), orders.currency)
            as currency,
        coalesce(orders.is_on_time, lines.is_on_time) as on_time_flag,
        coalesce(orders.is_in_full, lines.is_in_full) as in_full_flag,
        orders.is_in_full is not null as is_flagged_as_a_whole,
        -- The file's flags do not know what the client's terms allow.
        nullif(coalesce(orders.is_otif, lines.is_otif), if(has_used_grace, false, null))
            as otif_flag,
        orders.has_in_full_column or lines.has_in_full_column
        or (lines.has_picked_column and lines.quantity_lines > 0) as has_in_full_columns,
        int_outlier_orders.order_key is not null as has_outlier_date
    from judged_promises
    inner join int_order_stages as stages using (order_key)
    inner join stg_orders as orders using (order_key)
    left join int_order_lines as lines using (order_key)
    left join int_outlier_orders using (order_key)
),

-- The file's own flag decides only what the dates cannot.
with_outcome as (
    select
        *,
        case
            when is_cancelled then 'cancelled'
            when not needs_shipping then 'unknown'
            when outcome_by_dates <> 'unknown' or on_time_flag is null then outcome_by_dates
            else if(on_time_flag, 'on_time', 'late')
        end as outcome,
        coalesce(
            if(is_cancelled, null, missed_day),
            coalesce(promise_at, placed_at, shipped_at, delivered_at)::date
        ) as due_date
    from facts
),

-- Quantities count once something has left.
with_quantities as (
    select
        *,
        case
            when (has_left and quantity_lines > 0 and units is not null) is not true then null
            when full_lines < quantity_lines then false
            when quantity_lines = total_lines then true
        end as in_full_by_quantities
    from with_outcome
)

select
    order_key, client_key, client_id, order_status, order_value, currency, refunded_amount,
    discount_amount, needs_shipping, outcome, promise_basis, due_date, is_promise_moved,
    next_promise_at, total_lines, checked_lines, accurate_lines, timed_lines, pick_time_sec, units,
    quantity_lines, full_lines, units_ordered, units_short, has_dated_line, has_in_full_columns,
    on_time_flag, in_full_flag, otif_flag, in_full_by_quantities, sample_no, terms_key,
    coalesce(date_trunc('month', due_date), 'infinity')::date as due_month,
    placed_at::timestamp as order_date,
    ship_promise::timestamp as promised_date,
    delivery_promise::timestamp as promised_delivery_date,
    shipped_at::timestamp as ship_date,
    delivered_at::timestamp as delivered_date,
    case
        when needs_shipping or is_cancelled
            then unless_outlier(hour_marks_between(placed_at, shipped_at), 24, has_outlier_date)
    end as cycle_time_hrs,
    if(is_cancelled, 'cancelled', coalesce(ship_outcome, 'unknown')) as ship_outcome,
    if(is_cancelled, 'cancelled', coalesce(delivery_outcome, 'unknown')) as delivery_outcome,
    case
        when outcome = 'on_time' then 0
        when outcome not in ('cancelled', 'early') then days_after_promise
    end as done_days_late,
    -- The days since then grow with Now, so mart_service adds them.
    if(outcome = 'overdue', overdue_day, null) as overdue_day,
    case
        when not needs_shipping or outcome in ('cancelled', 'pending') then null
        -- One line came early, and the others are not due yet.
        when outcome = 'early' and next_promise_at is not null then null
        when is_flagged_as_a_whole and in_full_by_quantities and units_short > 0 then true
        else coalesce(in_full_flag, in_full_by_quantities)
    end as is_in_full,
    is_not_on_time(outcome)
    or coalesce(is_in_full, if(outcome = 'on_time', otif_flag, null)) is false as has_missed,
    -- With no quantity sent at all, empty cells are a shortfall only where the flag says so too.
    coalesce(
        is_in_full is not null and (units is not null or (has_picked_column and not is_in_full)),
        false
    ) as counts_for_fill
from with_quantities
