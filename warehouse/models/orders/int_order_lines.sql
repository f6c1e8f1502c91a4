-- One row per order that has lines: what they add up to. Cancelled lines are left out.
-- model: per order, stored
-- key: order_key
with live as (
    select
        order_key,
        count(*) as total_lines,
        count(is_accurate) as checked_lines,
        count(*) filter (is_accurate) as accurate_lines,
        count(pick_time_sec) as timed_lines,
        sum(pick_time_sec) as pick_time_sec,
        sum(units_picked) as units,
        if(min(currency) <> max(currency), null, sum(line_value)) as lines_value,
        min(currency) as lines_currency,
        count(units_ordered) as quantity_lines,
        count(*) filter (coalesce(units_picked, 0) >= units_ordered) as full_lines,
        sum(greatest(units_ordered, 0)) as units_ordered,
        sum(units_short(units_ordered, units_picked)) as units_short,
        max(promised_date) as promised_date,
        max(promised_delivery_date) as promised_delivery_date,
        count(ship_date) as shipped_lines,
        max(ship_date) as last_ship_date,
        count(delivered_date) as delivered_lines,
        max(delivered_date) as last_delivered_date,
        if(min(line_status) <> max(line_status), 'multiple', min(line_status)) as line_status,
        min(coalesce(status_stage_no, 0)) as status_stage_no,
        bool_and(is_on_time) as is_on_time,
        bool_and(is_in_full) as is_in_full,
        bool_and(is_otif) as is_otif,
        bool_or(is_open) as has_open_line,
        bool_or(has_picked_column) as has_picked_column,
        bool_or(has_in_full_column) as has_in_full_column,
        bool_or(has_ship_column) as has_ship_column,
        bool_or(has_delivered_column) as has_delivered_column,
        count(coalesce(first_promised_day, first_promised_delivery_day)) + count(promised_date)
        + count(promised_delivery_date) > 0 as had_promises
    from stg_lines
    where not is_cancelled
    group by order_key
),

with_cancelled_lines as (
    select
        order_key,
        min(line_status) as cancelled_status
    from stg_lines
    where is_cancelled
    group by order_key
)

select
    order_key,
    live.* exclude (order_key, line_status),
    if(total_lines is null, cancelled_status, line_status) as line_status,
    total_lines is null as is_cancelled,
    had_promises or line_status is not null or shipped_lines + delivered_lines > 0 as has_own_dates
from live
full join with_cancelled_lines using (order_key)
