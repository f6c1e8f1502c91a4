-- One row per season group and week: its demand against a usual week's. That is the organization's
-- pattern times the group's own, each as far as it has repeated itself. `earlier_season` goes by
-- how far they had done so 16 weeks ago.
-- model: global, stored
-- key: group_no, weeks_ago
-- needs: src_stock_snapshot
with overall as (
    -- A few units say little, so each pattern starts from 20 or 30 units that had no season.
    select organization_id, weeks_ago, (sold_then + 20) / (usual_then + 20) as overall_pattern
    from int_past_seasons
    where group_no = 0
),

patterns as (
    select
        int_past_seasons.*,
        group_no = 0 as is_overall,
        expected * if(is_overall, 1, overall_pattern) as without_pattern,
        if(is_overall, overall_pattern, (sold_then + 30) / (usual_then * overall_pattern + 30))
            as pattern
    from int_past_seasons
    inner join overall using (organization_id, weeks_ago)
),

-- Each four weeks of the last year are foretold from the six before, with the pattern and without.
trials as (
    select
        organization_id, is_overall, weeks_ago,
        sum(sold) over ahead as really,
        sum(sold) over behind * sum(without_pattern) over ahead
        / nullif(sum(without_pattern) over behind, 0) as foretold_without,
        sum(sold) over behind * sum(without_pattern * pattern) over ahead
        / nullif(sum(without_pattern * pattern) over behind, 0) as foretold_with
    from patterns
    where weeks_ago between 0 and 58
    window
        in_turn as (partition by organization_id, group_no order by weeks_ago),
        ahead as (in_turn rows between 3 preceding and current row),
        behind as (in_turn rows between 1 following and 6 following)
    qualify weeks_ago >= 3
),

weighted as (
    select
        *,
        foretold_with - foretold_without as promised,
        1 / (abs(foretold_with + foretold_without) + 1)
        / (abs(sum(really) over (partition by organization_id, is_overall, weeks_ago)) + 1)
            as weight,
        -- A trial reaches three weeks beyond its own.
        if(weeks_ago >= 16 + 3, weight, 0) as earlier
    from trials
),

-- Until there are trials, the organization's pattern counts in full and a group's own by half.
-- That starting point then weighs 0.02 against the trials.
strengths as (
    select
        organization_id,
        is_overall,
        clamped(
            (sum(weight * promised * (really - foretold_without)) + if(is_overall, 0.02, 0.01))
            / (sum(weight * promised ** 2) + 0.02)
        ) as strength,
        clamped(
            (sum(earlier * promised * (really - foretold_without)) + if(is_overall, 0.02, 0.01))
            / (sum(earlier * promised ** 2) + 0.02)
        ) as earlier_strength
    from weighted
    group by organization_id, is_overall
),

factors as (
    select
        organization_id, group_no, weeks_ago,
        1 + coalesce(strength, if(is_overall, 1, 0.5)) * (pattern - 1) as factor,
        1 + coalesce(earlier_strength, if(is_overall, 1, 0.5)) * (pattern - 1) as earlier_factor
    from patterns
    left join strengths using (organization_id, is_overall)
)

select
    season_groups.organization_id,
    season_groups.group_no,
    everyone.weeks_ago,
    everyone.factor * coalesce(own.factor, 1) as season,
    everyone.earlier_factor * coalesce(own.earlier_factor, 1) as earlier_season
from (select distinct organization_id, group_no from int_season_groups) as season_groups
inner join factors as everyone
    on season_groups.organization_id = everyone.organization_id and everyone.group_no = 0
left join factors as own
    on season_groups.group_no = own.group_no and everyone.weeks_ago = own.weeks_ago
