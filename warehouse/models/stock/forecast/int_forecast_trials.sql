-- One row per position and past month: what the built-in forecast and the mean of 28 days said
-- before the month began, and what then sold. Days with unknown demand or a promotion are in none
-- of the three. A bulk sale counts as sold.
-- model: global, stored
-- key: position_key, month
-- needs: src_stock_snapshot
with months as (
    select
        organization_id, end_day,
        (date_trunc('month', end_day) - to_months(months_ago::integer))::date as month,
        (end_day - month) // 7 + 1 as run,
        end_day - 7 * run::integer as made_on
    from int_sales_spans
    cross join range(4) as earlier (months_ago)
    -- A few days of the running month would be mostly chance.
    where end_day - month >= 13
),

days as (
    select
        position_key, organization_id, end_day,
        end_day - unnest(range(least(end_day - start_day + 1, 140)))::integer as on_day
    from int_selling_times
),

left_out as (
    select position_key, first_day, last_day from int_unusual_days
    where cause = 'unknown'
    union all
    select position_key, first_day, last_day from int_past_promotions
),

known_days as (
    select days.*, (end_day - on_day) // 7 as weeks_ago
    from days
    anti join left_out
        on days.position_key = left_out.position_key and on_day between first_day and last_day
),

sums as (
    select
        known_days.position_key, month, run,
        group_no is not null as is_trial,
        count(*) filter (on_day <= made_on) as days_before,
        sum(coalesce(quantity, 0)) filter (on_day <= made_on) as sold_before,
        count(*) filter (on_day >= month) as days_tried,
        sum(coalesce(earlier_season, 1)) filter (on_day >= month) as seasonal_days,
        sum(coalesce(quantity, 0)) filter (on_day >= month) as sold
    from known_days
    left join int_sales_days as sales
        on known_days.position_key = sales.position_key and on_day = sold_on
    left join int_season_groups as grouped on known_days.position_key = grouped.position_key
    left join int_seasons using (group_no, weeks_ago)
    inner join months
        on
            known_days.organization_id = months.organization_id
            and on_day between made_on - 27 and last_day(month)
    group by all
)

select
    position_key,
    organization_id,
    month,
    -- Decimals add up the same in any order.
    greatest(sold, 0)::decimal(24, 6) as sold,
    (blended(by_method, weights, is_dead) * seasonal_days)::decimal(24, 6) as by_forecast,
    (per_day(sold_before, days_before) * days_tried)::decimal(24, 6) as by_mean
from sums
inner join int_forecast_methods using (position_key, is_trial, run)
inner join int_method_weights using (organization_id, is_trial, run)
where days_before >= 7 and days_tried > 0
