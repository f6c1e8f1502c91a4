-- One row per position and run: each method's demand on a day of a usual week. Run 0 is the
-- forecast, and runs 1 to 16 repeat it so many weeks earlier, with what sold in the weeks after.
-- model: global, stored
-- key: position_key, run
-- needs: src_stock_snapshot
with weeks as (
    select
        position_key, weeks.organization_id, weeks_ago, sold,
        -- A day in a week that is twice as busy as usual counts as two.
        usual_days * coalesce(season, 1) as days
    from int_demand_weeks as weeks
    left join int_season_groups using (position_key)
    left join int_seasons using (group_no, weeks_ago)
),

-- The earliest run, 16, looks at 13 single weeks. So those from 29 on shrink to one row.
weighted as (
    select
        position_key,
        organization_id,
        least(weeks_ago, 29) as run,
        sum(sold) as week_sold,
        sum(days) as week_days,
        sum(sold * week_weight(weeks_ago, 1)) as sold_1,
        sum(days * week_weight(weeks_ago, 1)) as days_1,
        sum(sold * week_weight(weeks_ago, 4)) as sold_4,
        sum(days * week_weight(weeks_ago, 4)) as days_4,
        sum(sold * week_weight(weeks_ago, 13)) as sold_13,
        sum(days * week_weight(weeks_ago, 13)) as days_13,
        sum(sold * week_weight(weeks_ago, 39)) as sold_39,
        sum(days * week_weight(weeks_ago, 39)) as days_39
    from weeks
    group by all
),

means as (
    select
        position_key, organization_id, run,
        per_day(sum(sold_39) over so_far, sum(days_39) over so_far) as mean_39,
        per_day(sum(sold_13) over so_far, sum(days_13) over so_far) as mean_13,
        topped_up(
            sum(sold_4) over so_far / week_weight(run, 4),
            sum(days_4) over so_far / week_weight(run, 4), 14, mean_13
        ) as mean_4,
        topped_up(
            sum(sold_1) over so_far / week_weight(run, 1),
            sum(days_1) over so_far / week_weight(run, 1), 7, mean_4
        ) as mean_1,
        topped_up(sum(week_sold) over last_4, sum(week_days) over last_4, 14, mean_4) as mean_28d,
        -- Smoothing never reaches zero, but what has not sold for 13 weeks is not worth ordering.
        max(week_sold) over last_13 <= 0 and sum(week_days) over last_13 > 45 as is_dead,
        lead(week_sold) over in_turn as sold_next_week,
        lead(week_days) over in_turn as days_next_week,
        sum(week_sold) over next_4 as sold_after,
        sum(week_days) over next_4 as days_after
    from weighted
    window
        in_turn as (partition by position_key order by run desc),
        so_far as (in_turn rows unbounded preceding),
        last_4 as (in_turn rows 3 preceding),
        last_13 as (in_turn rows 12 preceding),
        next_4 as (in_turn rows between 1 following and 4 following)
    qualify run <= 16 and mean_13 is not null
),

-- One shop's week is mostly noise; all shops together show where the product is heading.
pooled as (
    select
        means.*,
        list_median([mean_1, mean_4, mean_13]) as middle,
        mean_13 * (sum(mean_1) over product + 0.5) / (sum(mean_13) over product + 0.5) as by_trend,
        coalesce(1 - mean_13 / nullif(sum(mean_13) over product, 0), 0) as others_share
    from means
    inner join int_positions using (position_key)
    window product as (partition by means.organization_id, variant_id, run)
)

select
    position_key, organization_id, run, sold_next_week, days_next_week, sold_after, days_after,
    is_dead,
    [
        mean_28d, mean_4, mean_13, mean_39,
        middle + others_share / 2 * (by_trend - middle), middle + others_share * (by_trend - middle)
    ] as by_method
from pooled
