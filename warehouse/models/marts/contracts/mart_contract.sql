-- One row per client, month and measure with a target: what was reached net of excused misses, and
-- the credit owed. It is always of whole months, and of all the client's orders.
-- model: global, view
-- key: client_id, month, measure
with orders as (
    select
        mart_service.*,
        is_excused,
        now_at::date as now_day,
        is_met(false, is_otif, outcome) as was_on_time,
        counts_for_fill and (units_short > 0 and is_excused) is not true as is_in_unit_fill
    from mart_service
    semi join mart_client_targets using (client_id)
    inner join int_client_now using (client_key)
    left join mart_miss_reasons using (order_key)
    where outcome <> 'cancelled' and due_month <= now_at::date
),

order_months as (
    select
        client_id,
        due_month as month,
        -- With days of grace, an order can still be on time after its month has ended.
        min(now_day) > last_day(due_month) and not bool_or(outcome = 'pending') as is_over,
        -- For each measure: how many met it, and how many were judged.
        map {
            'otif_pct': [count(*) filter (is_otif), net_judged(is_otif, is_excused)],
            'on_time_pct': [count(*) filter (was_on_time), net_judged(was_on_time, is_excused)],
            'in_full_pct': [count(*) filter (is_in_full), net_judged(is_in_full, is_excused)],
            'unit_fill_pct': [
                sum(units_ordered - units_short) filter (is_in_unit_fill),
                sum(units_ordered) filter (is_in_unit_fill)
            ],
            'line_accuracy_pct': [sum(accurate_lines), sum(checked_lines)]
        } as counts
    from orders
    group by client_id, due_month
),

-- A month with orders and no receipt or return still has a row, so that no target is passed over.
reached as (
    select
        client_id,
        month,
        measure,
        counts[measure][1] as met_count,
        counts[measure][2] as judged_count,
        is_over
    from order_months
    inner join mart_client_targets using (client_id)
    anti join mart_timed_months using (client_id, month, measure)
    union all by name
    select * from mart_timed_months
),

compared as (
    select
        *,
        pct(met_count, judged_count) as actual_pct,
        target_pct::decimal(9, 4) as exact_target,
        -- A target such as 99.95% could not be told from its neighbours with one decimal.
        as_shown(actual_pct, if(exact_target = round(exact_target, 1), 0.1, 0.01)) as shown_pct,
        if(is_over, ceil(exact_target - shown_pct), null) as points_below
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
    shown_pct::double as shown_pct,
    if(judged_count > 0, met_count, null) as met_count,
    nullif(judged_count, 0) as judged_count,
    is_over,
    within_hours,
    credit_per_point::decimal(18, 2) as credit_per_point,
    credit_cap::decimal(18, 2) as credit_cap
from compared
