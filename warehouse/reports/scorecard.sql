-- Each value's rates against its target and against the period before. The leading rate is that of
-- all the selected orders, so that the rows compare.
with flagged as not materialized (
    select
        selected.*,
        targets.otif_target_pct,
        targets.on_time_target_pct,
        (due_date between getvariable('before_first_day') and getvariable('before_last_day'))
        is not true as is_current
    from selected
    inner join mart_client_targets as targets using (client_id)
),

basis as (
    select is_mostly_otif(is_otif, outcome) as has_otif from flagged
    where is_current
),

judged as (
    select
        flagged.*,
        reasons.is_excused,
        is_met(has_otif, is_otif, outcome) as is_met,
        if(has_otif, otif_target_pct, on_time_target_pct) as own_target_pct
    from flagged
    cross join basis
    left join mart_miss_reasons as reasons using (order_key)
),

earlier as (
    select segment, rate(is_met) as previous_pct from judged
    where not is_current
    group by segment
),

current_period as (
    select
        segment,
        count(*) as orders,
        on_time_rate(outcome) as on_time_pct,
        rate(is_in_full) as in_full_pct,
        rate(is_otif) as otif_pct,
        100 - pct(
            sum(units_short) filter (counts_for_fill), sum(units_ordered) filter (counts_for_fill)
        ) as unit_fill_pct,
        avg(own_target_pct) as target_pct,
        rate(is_met) as leading_pct,
        count(*) filter (not is_met) as missed,
        avg(days_late) filter (outcome in ('late', 'overdue')) as mean_days_late,
        count(is_met) as rated_orders,
        count(*) filter (is_excused) as excused,
        net_rate(is_met, is_excused) as net_pct
    from judged
    where is_current
    group by segment
)

select
    current_period.* exclude (leading_pct),
    leading_pct - target_pct as gap_pts,
    previous_pct,
    leading_pct - previous_pct as change_pts
from current_period
left join earlier using (segment)
