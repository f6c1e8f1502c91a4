-- One row per position and past day with a promotion, or total of sales that holds such a day. It
-- `is_left_out` of the usual demand, unless that leaves less than a week of the last 13. Then its
-- sales count, divided by `given_factor`.
-- model: global, stored
-- key: position_key, first_day, last_day
-- needs: src_promotions
with periods as (
    select
        days.position_key, days.organization_id, start_day, end_day,
        coalesce(total_from, on_day) as first_day,
        coalesce(total_to, on_day) as last_day,
        count(*) as promoted_days,
        count(given_uplift) as days_with_uplift,
        coalesce(sum(given_uplift), 0) as extra_days
    from int_promotion_days as days
    inner join int_selling_times using (position_key)
    left join int_sales_days as sales on days.position_key = sales.position_key and on_day = sold_on
    where on_day between start_day and end_day
    group by all
)

select
    position_key,
    organization_id,
    first_day,
    last_day,
    promoted_days,
    days_with_uplift = promoted_days as has_given_uplift,
    1 + greatest(extra_days, 0) / (last_day - first_day + 1) as given_factor,
    least(end_day - start_day + 1, 91)
    - sum(greatest(least(last_day, end_day) - greatest(first_day, end_day - 90) + 1, 0))
        over (partition by position_key)
    >= 7 as is_left_out
from periods
