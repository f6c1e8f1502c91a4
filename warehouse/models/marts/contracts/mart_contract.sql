-- One row per client, month and measure with a target: what was reached net of excused misses, and
-- the credit owed. It is always of whole months, and of all the client's orders.
-- model: global, view
-- key: client_id, month, measure
with order_months as (
    select
        orders.client_id,
        due_month as month,
        min(now_at)::date as now_day,
        net_rate(is_otif, is_excused) as otif_pct,
        net_rate(is_met(false, is_otif, outcome), is_excused) as on_time_pct,
        net_rate(is_in_full, is_excused) as in_full_pct,
        net_unit_fill(counts_for_fill, units_ordered, units_short, is_excused) as unit_fill_pct,
        pct(sum(accurate_lines), sum(checked_lines)) as line_accuracy_pct
    from mart_service as orders
    semi join mart_client_targets using (client_id)
    inner join int_client_now using (client_key)
    left join mart_miss_reasons using (order_key)
    where outcome <> 'cancelled' and due_month <= now_at::date
    group by orders.client_id, due_month
),

reached as (
    select client_id, month, measure, actual_pct, now_day from order_months
    unpivot include nulls (
        actual_pct for measure in (
            otif_pct, on_time_pct, in_full_pct, unit_fill_pct, line_accuracy_pct
        )
    )
    union all
    select client_id, month, measure, actual_pct, now_day from mart_timed_months
),

compared as (
    select
        *,
        now_day > last_day(month) as is_over,
        if(is_over, ceil(target_pct::decimal(9, 4) - as_shown(actual_pct)), null) as points_below
    from reached
    inner join mart_client_targets using (client_id, measure)
)

select
    client_id,
    month,
    measure,
    target_pct,
    actual_pct,
    points_below <= 0 as is_met,
    case
        when points_below is null or credit_per_point is null then null
        else least(greatest(points_below, 0) * credit_per_point, credit_cap)
    end::decimal(18, 2) as credit,
    currency,
    client_name,
    is_over,
    within_hours,
    credit_per_point::decimal(18, 2) as credit_per_point,
    credit_cap::decimal(18, 2) as credit_cap
from compared
