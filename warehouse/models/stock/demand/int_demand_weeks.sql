-- One row per position that has sold and week since: the days on which its demand is known, and
-- what it sold on them. Whole weeks keep the weekday from tilting a mean.
-- model: global, stored
-- key: position_key, weeks_ago
-- needs: src_stock_snapshot
with unknown_stretches as (
    select position_key, first_day, last_day from int_stock_outs
    union all
    select position_key, first_day, last_day from int_sales_gaps
    inner join int_positions using (organization_id, shop_id)
    union all
    select position_key, start_day - 7 as first_day, start_day - 1 as last_day
    from int_selling_times
),

unknown_weeks as (
    select
        position_key,
        greatest(end_day - last_day, 0) as from_ago,
        end_day - greatest(first_day, start_day - 7) as to_ago,
        unnest(range(from_ago // 7, to_ago // 7 + 1))::integer as weeks_ago
    from unknown_stretches
    inner join int_selling_times using (position_key)
    where first_day <= end_day
),

-- A bit for each day of the week, so that stretches that overlap count once.
unknown_days as (
    select
        position_key,
        weeks_ago,
        bit_or(
            (2 << least(to_ago - 7 * weeks_ago, 6)) - (1 << greatest(from_ago - 7 * weeks_ago, 0))
        )::integer as day_bits
    from unknown_weeks
    group by position_key, weeks_ago
),

sales as (
    select
        position_key, quantity,
        (end_day - sold_on) // 7 as weeks_ago,
        1 << ((end_day - sold_on) % 7)::integer as day_bit
    from int_sales_days
    inner join int_selling_times using (position_key)
    where sold_on between start_day and end_day
),

known_sales as (
    select position_key, weeks_ago, sum(quantity) as sold
    from sales
    left join unknown_days using (position_key, weeks_ago)
    where (coalesce(day_bits, 0) & day_bit) = 0
    group by position_key, weeks_ago
),

weeks as (
    select
        position_key,
        organization_id,
        unnest(range((end_day - start_day) // 7 + 1))::integer as weeks_ago
    from int_selling_times
)

select
    position_key,
    organization_id,
    weeks_ago,
    7 - bit_count(coalesce(day_bits, 0)) as known_days,
    coalesce(sold, 0) as sold
from weeks
left join known_sales using (position_key, weeks_ago)
left join unknown_days using (position_key, weeks_ago)
