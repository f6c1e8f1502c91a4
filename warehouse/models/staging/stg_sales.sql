-- One row per sale or return. Those of one position and day add up. A total for a week or a month
-- is spread over its days, which run from `total_from` to `total_to`.
-- model: global, view
-- key: none
with totals as (
    select * from stg_sale_rows
    where total_of <> 'day' and quantity is not null
),

days as not materialized (
    select organization_id, variant_id, shop_id, on_day, quantity from stg_sale_rows
    where total_of = 'day' and quantity is not null
),

-- Between a position's daily rows, a day without one sold nothing, whatever a total would spread
-- there.
daily_spans as (
    select organization_id, variant_id, shop_id, list(on_day) as daily_days
    from days
    semi join totals using (organization_id, variant_id, shop_id)
    group by all
),

spread as (
    select
        organization_id, variant_id, shop_id, total_of, first_day, final_day,
        quantity / (final_day - first_day + 1) as quantity,
        len([each for each in daily_days if each between first_day and final_day]) > 0 as has_days,
        list_min(daily_days) as daily_from,
        list_max(daily_days) as daily_to,
        first_day + unnest(range(final_day - first_day + 1))::integer as spread_day
    from totals
    left join daily_spans using (organization_id, variant_id, shop_id)
)

select
    organization_id, variant_id, shop_id, on_day as sale_date, quantity,
    on_day as total_from,
    on_day as total_to
from days
union all
-- Of the figures for one day, the finest count.
select
    organization_id, variant_id, shop_id, spread_day as sale_date, quantity,
    first_day as total_from,
    final_day as total_to
from spread
where (has_days and spread_day between daily_from and daily_to) is not true
qualify
    total_of <> 'month'
    or bool_and(total_of = 'month')
        over (partition by organization_id, variant_id, shop_id, spread_day)
