-- One row per position in its shop's latest count and per run of the built-in forecast: run 0 is
-- the forecast, and runs 1 to 3 repeat it 4, 8 and 12 weeks earlier to see how it would have done.
-- Sales are taken in whole weeks, so neither the weekday nor weekly totals can tilt a mean.
-- model: global, stored
-- key: position_key, run
with weeks as (
    select
        position_key,
        least(snapshot_date, last_day) as window_end,
        window_end - first_day + 1 as days_covered,
        (window_end - sold_on) // 7 as weeks_ago,
        sum(quantity) as quantity,
        count(*) filter (has_sale) * any_value(days_per_total) as days_with_sales,
        max(window_end - sold_on + days_per_total) as days_on_sale
    from int_stock
    inner join int_sales_spans using (organization_id)
    inner join int_sales_days using (position_key)
    where is_latest and sold_on <= window_end
    group by all
),

sums as (
    select
        position_key,
        run,
        any_value(days_covered) - 28 * run as days_known,
        max(days_on_sale) - 28 * run as age_days,
        sum(days_with_sales) filter (weeks_ago >= 4 * run) as days_sold,
        sum(days_with_sales) filter (weeks_ago - 4 * run between 0 and 12) as days_sold_lately,
        sum(quantity) filter (weeks_ago - 4 * run between 0 and 3) as sold_before,
        coalesce(sum(quantity) filter (weeks_ago < 4 * run), 0) as sold_after,
        sum(if(weeks_ago >= 4 * run, quantity * week_weight(weeks_ago - 4 * run, 1), 0))
            as short_sum,
        sum(if(weeks_ago >= 4 * run, quantity * week_weight(weeks_ago - 4 * run, 4), 0))
            as medium_sum,
        sum(if(weeks_ago >= 4 * run, quantity * week_weight(weeks_ago - 4 * run, 13), 0))
            as long_sum
    from weeks
    inner join range(4) as runs (run) on weeks_ago >= 4 * run - 4
    group by position_key, run
    having days_sold > 0
),

means as (
    select
        *,
        -- A new product is measured from its launch, but a first odd sale is not yet a launch.
        least(if(days_sold >= 4, age_days, greatest(age_days, 28)), days_known) as days,
        greatest(short_sum, 0) / weighted_days(days, 1) as short_mean,
        greatest(medium_sum, 0) / weighted_days(days, 4) as medium_mean,
        greatest(long_sum, 0) / weighted_days(days, 13) as long_mean
    from sums
    inner join int_positions using (position_key)
),

pooled as (
    select
        *,
        list_median([short_mean, medium_mean, long_mean]) as own_mean,
        -- One shop's week is mostly noise; all shops together show where the product is heading.
        (sum(short_mean) over product + 0.5) / (sum(long_mean) over product + 0.5) as product_trend,
        coalesce(1 - long_mean / nullif(sum(long_mean) over product, 0), 0) / 2 as trend_weight
    from means
    window product as (partition by organization_id, variant_id, run)
)

select
    position_key,
    organization_id,
    run,
    -- Smoothing never reaches zero, but what has not sold for 13 weeks is not worth ordering.
    if(
        days_sold_lately > 0,
        (1 - trend_weight) * own_mean + trend_weight * long_mean * product_trend,
        0
    ) as daily_forecast,
    greatest(sold_before, 0) / least(days_known, 28) as daily_mean_28d,
    greatest(sold_after, 0) as sold_after
from pooled
