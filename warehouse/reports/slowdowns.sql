-- Stages that have been clearly slower since some day: the day that best splits before from after.
-- They are dated by their start. The slowest recent ones are not over, so this understates.
with days as materialized (
    select
        segment,
        from_stage,
        to_stage,
        started_on,
        count(*) as legs,
        -- For the medians, which would otherwise read all legs a second time.
        list(hours) as all_hours,
        avg(ln(hours + 0.1)) as level,
        var_pop(ln(hours + 0.1)) as spread_within
    from selected
    group by all
),

splits as (
    select
        * exclude (all_hours),
        count(*) over later as days_after,
        count(*) over leg - days_after as days_before,
        sum(legs) over later as legs_after,
        sum(legs) over leg - legs_after as legs_before,
        sum(legs * level) over later / legs_after as level_after,
        (sum(legs * level) over leg - legs_after * level_after)
        / nullif(legs_before, 0) as level_before,
        sum(legs * level * level) over leg as squares,
        sum(legs * spread_within) over leg / sum(legs) over leg as order_variance
    from days
    window
        leg as (partition by segment, from_stage, to_stage),
        later as (partition by segment, from_stage, to_stage order by started_on desc)
),

scored as (
    select
        *,
        -- Orders of one day share its luck, so the days' scatter counts where it is the larger.
        (squares - legs_after * level_after ** 2 - legs_before * level_before ** 2)
        / (days_before + days_after - 2) as day_variance,
        (level_after - level_before) / sqrt(
            greatest(day_variance, order_variance, 1e-6) * (1 / legs_after + 1 / legs_before)
        ) as z_score
    from splits
    where days_before >= 10 and days_after >= 4 and least(legs_before, legs_after) >= 20
    -- The bar is high because the best of many days, legs and segments is being taken.
    qualify
        z_score >= 5
        and row_number() over (partition by segment, from_stage, to_stage order by z_score desc) = 1
)

select
    scored.segment,
    scored.from_stage,
    scored.to_stage,
    scored.started_on as since,
    scored.legs_after::bigint as orders,
    median(hours) filter (days.started_on < scored.started_on) as previous_median_hrs,
    median(hours) filter (days.started_on >= scored.started_on) as median_hrs,
    median_hrs / nullif(previous_median_hrs, 0) as times_as_long,
    scored.z_score
from scored
inner join days
    on
        scored.segment is not distinct from days.segment
        and scored.from_stage = days.from_stage
        and scored.to_stage = days.to_stage
cross join unnest(days.all_hours) as legs (hours)
group by
    scored.segment,
    scored.from_stage,
    scored.to_stage,
    scored.started_on,
    scored.legs_after,
    scored.z_score
having times_as_long >= 1.3
