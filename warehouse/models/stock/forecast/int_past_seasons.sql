-- One row per season group and week, up to a year ahead, and the same for the whole organization as
-- group 0: what sold, and what sold in that week of earlier years against their usual.
-- model: global, stored
-- key: organization_id, group_no, weeks_ago
-- needs: src_stock_snapshot
with positions as (
    select position_key, group_no, sum(sold) / nullif(sum(usual_days), 0) as mean_a_day
    from int_demand_weeks
    inner join int_season_groups using (position_key)
    group by position_key, group_no
),

-- `expected` follows only which positions were on sale, so a launch or a stock-out is no season.
weeks as (
    select
        organization_id,
        coalesce(group_no, 0) as season_group,
        weeks_ago,
        sum(sold) as sold,
        coalesce(sum(usual_days * greatest(mean_a_day, 0)), 0) as expected
    from int_demand_weeks
    inner join positions using (position_key)
    group by grouping sets ((organization_id, group_no, weeks_ago), (organization_id, weeks_ago))
),

years as (
    select
        organization_id, season_group, weeks_ago,
        sum(sold) over year_before / nullif(sum(expected) over year_before, 0) as year_level,
        max(weeks_ago) over (partition by organization_id, season_group) - 51 as first_whole_year
    from weeks
    window year_before as (
        partition by organization_id, season_group order by weeks_ago
        rows between current row and 51 following
    )
),

-- Against the year around it, so that growth is no season either.
with_usual as (
    select weeks.*, weeks.expected * year_level as usual
    from weeks
    inner join years
        on
            weeks.organization_id = years.organization_id
            and weeks.season_group = years.season_group
            and least(greatest(weeks.weeks_ago - 26, 0), first_whole_year) = years.weeks_ago
),

-- A holiday can fall in the week before or after, so those count a little too.
earlier_years as (
    select
        organization_id,
        season_group,
        with_usual.weeks_ago - 52 * years_later + shift as later_week,
        sum(sold * if(shift = 0, 1, 0.1)) as sold_then,
        sum(usual * if(shift = 0, 1, 0.1)) as usual_then
    from with_usual
    cross join range(1, 4) as later (years_later)
    cross join range(-1, 2) as beside (shift)
    where later_week >= -104
    group by all
)

select
    organization_id,
    season_group as group_no,
    later_week::integer as weeks_ago,
    sold,
    expected,
    greatest(sold_then, 0) as sold_then,
    greatest(usual_then, 0) as usual_then
from earlier_years
left join (select * rename (weeks_ago as later_week) from weeks) as lately
    using (organization_id, season_group, later_week)
