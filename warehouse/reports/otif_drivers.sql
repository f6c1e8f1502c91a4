-- Splits the change against the period before into each segment doing better or worse, and the mix
-- shifting. The effects add up to the change of the total.
with tallied as materialized (
    -- The orders are read once, as all that follows can be told from these few rows.
    select
        segment, is_otif, outcome,
        due_date >= getvariable('first_day') as is_current,
        count(*) as tally
    from selected
    group by all
),

periods as (
    select
        covers_most(sum(tally) filter (is_otif is not null), sum(tally) filter (is_judged(outcome)))
            as is_mostly_otif
    from tallied
    group by is_current
),

basis as (
    select count(*) filter (is_mostly_otif) = 2 as has_otif from periods
),

judged as (
    select
        segment, has_otif, is_current, tally,
        is_met(has_otif, is_otif, outcome) as is_met
    from tallied
    cross join basis
    where is_met is not null
),

counted as (
    select
        segment,
        if(has_otif, 'otif', 'on_time') as measure,
        sum(if(is_current, tally, 0))::bigint as orders,
        sum(if(is_current, 0, tally))::bigint as previous_orders,
        sum(if(is_current and is_met, tally, 0))::bigint as met,
        sum(if(not is_current and is_met, tally, 0))::bigint as previous_met
    from judged
    group by segment, has_otif
),

rated as (
    select
        *,
        pct(met, orders) as rate_now,
        pct(previous_met, previous_orders) as rate_before,
        orders / nullif(sum(orders) over (), 0) as share_now,
        previous_orders / nullif(sum(previous_orders) over (), 0) as share_before,
        pct(sum(met) over (), sum(orders) over ()) as total_now,
        pct(sum(previous_met) over (), sum(previous_orders) over ()) as total_before
    from counted
)

select
    segment,
    orders,
    previous_orders,
    rate_now as pct,
    rate_before as previous_pct,
    if(
        total_now - total_before is null, null, coalesce(share_now * (rate_now - rate_before), 0)
    ) as rate_effect_pts,
    (share_now - share_before) * (coalesce(rate_before, rate_now) - total_before) as mix_effect_pts,
    -- What is left of its effect after its fair share of the total's change.
    rate_effect_pts + mix_effect_pts - share_now * (total_now - total_before) as stands_out_pts,
    total_now - total_before as total_change_pts,
    z_of_rates(met, orders, previous_met, previous_orders) as z_score,
    measure
from rated
