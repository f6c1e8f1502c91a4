-- Each value's rates against its target and against the period before. All rows have OTIF, or all
-- have on time, so that they compare.
with flagged as not materialized (
    select
        *,
        (due_date between getvariable('before_first_day') and getvariable('before_last_day'))
        is not true as is_current
    from selected
),

basis as (
    select is_mostly_otif(is_otif, outcome) as has_otif from flagged
    where is_current
),

judged as (
    select *, is_met(has_otif, is_otif, outcome) as is_met from flagged
    cross join basis
),

earlier as (
    select segment, rate(is_met) as previous_pct from judged
    where not is_current
    group by segment
),

current_period as (
    select
        segment,
        measure(orders) as orders,
        measure(on_time_pct) as on_time_pct,
        measure(in_full_pct) as in_full_pct,
        measure(otif_pct) as otif_pct,
        measure(unit_fill_pct) as unit_fill_pct,
        if(has_otif, measure(otif_target_pct), measure(on_time_target_pct)) as target_pct,
        rate(is_met) as leading_pct,
        count(*) filter (not is_met) as missed,
        measure(mean_days_late) as mean_days_late,
        count(is_met) as rated_orders,
        measure(excused) as excused,
        net_rate(is_met, is_excused) as net_pct
    from judged
    where is_current
    group by segment, has_otif
)

select
    current_period.* exclude (leading_pct),
    leading_pct - target_pct as gap_pts,
    previous_pct,
    leading_pct - previous_pct as change_pts
from current_period
left join earlier using (segment)
