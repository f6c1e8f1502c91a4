-- One row per order that has lines: what they add up to. Cancelled lines are left out, and lines
-- that never ship count only in the value.
-- model: per order, stored
-- key: order_key
-- needs: src_order_lines or src_receipts
with live as (
    select
        order_key,
        count(*) as total_lines,
        count(is_accurate) as checked_lines,
        count(*) filter (is_accurate) as accurate_lines,
        count(pick_time_sec) as timed_lines,
        sum(pick_time_sec) as pick_time_sec,
        sum(units_picked) as units,
        count(units_ordered) as quantity_lines,
        count(units_ordered) filter (is_enough(units_ordered, units_picked, short_pct))
            as full_lines,
        sum(greatest(units_ordered, 0)) as units_ordered,
        sum(units_short(units_ordered, units_picked)) as units_short,
        max(promised_date) as promised_date,
        max(promised_delivery_date) as promised_delivery_date,
        count(coalesce(ship_within_days, deliver_within_days)) > 0 as has_day_counts,
        count(ship_date) as shipped_lines,
        max(ship_date) as last_ship_date,
        count(delivered_date) as delivered_lines,
        max(delivered_date) as last_delivered_date,
        if(min(line_status) <> max(line_status), 'multiple', min(line_status)) as line_status,
        min(coalesce(status_stage_no, 0)) as status_stage_no,
        bool_and(is_on_time) as is_on_time,
        bool_and(
            if(not is_in_full, is_forgiven(units_ordered, units_picked, short_pct), is_in_full)
        ) as is_in_full,
        bool_and(is_otif) as is_otif,
        bool_or(is_open) as has_open_line,
        bool_or(has_picked_column) as has_picked_column,
        bool_or(has_in_full_column) as has_in_full_column,
        bool_or(has_status_date_column) as has_status_date_column,
        bool_or(has_ship_column) as has_ship_column,
        bool_or(has_delivered_column) as has_delivered_column,
        count(coalesce(first_promised_date, first_promised_delivery_date)) + count(promised_date)
        + count(promised_delivery_date) > 0 as had_promises
    from stg_lines
    inner join int_client_terms using (terms_key)
    where not is_cancelled and needs_shipping
    group by order_key
),

every_line as (
    select
        order_key,
        bool_and(is_cancelled) as is_cancelled,
        arg_min(line_status, (is_cancelled, line_status)) as any_status,
        min(currency) filter (not stg_lines.is_cancelled) as lines_currency,
        max(currency) filter (not stg_lines.is_cancelled) as last_currency,
        sum(line_value) filter (not stg_lines.is_cancelled) as summed_value
    from stg_lines
    group by order_key
)

select
    order_key,
    live.* exclude (order_key, line_status),
    if(total_lines is null, any_status, line_status) as line_status,
    if(lines_currency <> last_currency, null, summed_value) as lines_value,
    lines_currency,
    is_cancelled,
    total_lines is not null as has_lines_to_ship,
    had_promises or has_day_counts or line_status is not null
    or shipped_lines + delivered_lines > 0 as has_own_dates
from every_line
left join live using (order_key)
