-- One row per sale or return. Those of one position and day add up. A total that says which week
-- or month it is for is spread over those days.
-- model: global, view
-- key: none
with sales as not materialized (
    select
        organization_id, variant_id, shop_id, quantity, last_added_at,
        local_day(sale_date) as on_day,
        coalesce(sale_period, 'day') as sale_period
    from src_sales
    where quantity is not null
),

totals as (
    select
        *,
        case sale_period
            when 'month' then date_trunc('month', on_day)::date
            when 'week_ending' then on_day - 6
            else on_day
        end as first_day,
        -- A period that was still running had sold nothing after the file was added.
        least(
            if(sale_period = 'month', last_day(on_day), first_day + 6),
            greatest(last_added_at::date, on_day)
        ) as final_day
    from sales
    where sale_period <> 'day'
),

spread as (
    select
        organization_id, variant_id, shop_id, sale_period,
        quantity / (final_day - first_day + 1) as quantity,
        unnest(generate_series(first_day, final_day, interval 1 day))::date as on_day
    from totals
),

days as not materialized (
    select organization_id, variant_id, shop_id, on_day, quantity from sales
    where sale_period = 'day'
)

select organization_id, variant_id, shop_id, on_day as sale_date, quantity from days
union all
-- Of the figures for one day, the finest count.
select organization_id, variant_id, shop_id, on_day as sale_date, quantity
from spread
anti join days using (organization_id, variant_id, shop_id, on_day)
qualify
    sale_period <> 'month'
    or bool_and(sale_period = 'month')
        over (partition by organization_id, variant_id, shop_id, on_day)
