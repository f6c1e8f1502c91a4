-- One row per position and run: each method's demand on a day of a usual week. Run 0 is the
-- forecast, and runs 1 to 16 repeat it so many weeks earlier, with what sold in the weeks after.
-- A position with a season has its runs again as `is_trial`, with the season as it was known then.
-- model: global, stored
-- key: position_key, is_trial, run
-- needs: src_stock_snapshot
with weeks as (
    select
        position_key, weeks.organization_id, weeks_ago, sold, is_trial,
        -- A day in a week that is twice as busy as usual counts as two.
        usual_days * coalesce(if(is_trial, earlier_season, season), 1) as days
    from int_demand_weeks as weeks
    left join int_season_groups using (position_key)
    left join int_seasons using (group_no, weeks_ago)
    cross join (values (false), (true)) as passes (is_trial)
    where not is_trial or group_no is not null
),

-- The earliest run, 16, looks at 13 single weeks. So those from 29 on shrink to one row.
weighted as (
    select
        position_key,
        organization_id,
        is_trial,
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
        position_key, organization_id, is_trial, run,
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
        coalesce(
            stddev_samp(week_sold / nullif(week_days, 0)) over last_13
            / sqrt(count(*) over last_13),
            0
        ) as mean_error,
        lead(week_sold) over in_turn as sold_next_week,
        lead(week_days) over in_turn as days_next_week,
        sum(week_sold) over next_4 as sold_after,
        sum(week_days) over next_4 as days_after
    from weighted
    window
        in_turn as (partition by position_key, is_trial order by run desc),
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
        coalesce(1 - mean_13 / nullif(sum(mean_13) over product, 0), 0) as others_share,
        -- What a product that sells so well should sell in a shop of this size.
        sum(mean_4) over product * sum(mean_4) over shop / nullif(sum(mean_4) over everything, 0)
            as by_peers,
        -- Only as much of the difference as chance explains is put down to chance.
        least(greatest(coalesce(by_peers - mean_4, 0) / 2, -mean_error), mean_error) as to_peers
    from means
    inner join int_positions using (position_key)
    window
        product as (partition by means.organization_id, variant_id, is_trial, run),
        shop as (partition by means.organization_id, shop_id, is_trial, run),
        everything as (partition by means.organization_id, is_trial, run)
)

select
    position_key, organization_id, run, sold_next_week, days_next_week, sold_after, days_after,
    is_trial, is_dead,
    [
        mean_28d, mean_4, mean_13, mean_39,
        middle + others_share / 2 * (by_trend - middle), middle + others_share * (by_trend - middle)
    ]
    -- Peers make up for a short history. Beside a season, they made ordering dearer.
    || if(group_no is null, [mean_4 + to_peers], []) as by_method
from pooled
left join int_season_groups using (position_key, organization_id)
