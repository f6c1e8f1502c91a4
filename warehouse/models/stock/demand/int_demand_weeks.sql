-- One row per position that has sold and week since. On its `known_days` demand is known. Its
-- `usual_days` are those without a promotion or a bulk sale too, and `sold` is what it sold on
-- these. Whole weeks keep the weekday from tilting a mean.
-- model: global, stored
-- key: position_key, weeks_ago
-- needs: src_stock_snapshot
with unusual_weeks as (
    select
        position_key,
        cause,
        greatest(end_day - last_day, 0) as from_ago,
        end_day - greatest(first_day, start_day - 7) as to_ago,
        unnest(range(from_ago // 7, to_ago // 7 + 1))::integer as weeks_ago
    from int_unusual_days
    inner join int_selling_times using (position_key)
    where first_day <= end_day and last_day >= start_day - 7
),

-- A bit for each day of the week, so that stretches that overlap count once.
stretches as (
    select
        position_key, weeks_ago, cause,
        (
            (2 << least(to_ago - 7 * weeks_ago, 6)) - (1 << greatest(from_ago - 7 * weeks_ago, 0))
        )::integer as day_bits
    from unusual_weeks
),

unusual_days as (
    select
        position_key,
        weeks_ago,
        bit_or(day_bits) as unusual_bits,
        bit_or(day_bits) filter (cause = 'unknown') as unknown_bits
    from stretches
    group by position_key, weeks_ago
),

sales as (
    select
        days.position_key,
        quantity / coalesce(given_factor, 1) as units,
        (end_day - sold_on) // 7 as weeks_ago,
        1 << ((end_day - sold_on) % 7)::integer as day_bit
    from int_sales_days as days
    inner join int_selling_times using (position_key)
    left join int_past_promotions as promoted
        on
            days.position_key = promoted.position_key
            and total_from = promoted.first_day and total_to = promoted.last_day
    where sold_on between start_day and end_day
),

usual_sales as (
    select position_key, weeks_ago, sum(units) as sold
    from sales
    left join unusual_days using (position_key, weeks_ago)
    where (coalesce(unusual_bits, 0) & day_bit) = 0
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
    7 - bit_count(coalesce(unknown_bits, 0)) as known_days,
    7 - bit_count(coalesce(unusual_bits, 0)) as usual_days,
    coalesce(sold, 0) as sold
from weeks
left join usual_sales using (position_key, weeks_ago)
left join unusual_days using (position_key, weeks_ago)
