-- One row per sale or return. Those of one position and day add up. A total for a week or a month
-- is spread over its days.
-- model: global, view
-- key: none
with spread as (
    select
        organization_id, variant_id, shop_id, total_of,
        quantity / (final_day - first_day + 1) as quantity,
        first_day + unnest(range(final_day - first_day + 1))::integer as on_day
    from stg_sale_rows
    where total_of <> 'day' and stg_sale_rows.quantity is not null
),

days as not materialized (
    select organization_id, variant_id, shop_id, on_day, quantity from stg_sale_rows
    where total_of = 'day' and quantity is not null
)

select organization_id, variant_id, shop_id, on_day as sale_date, quantity from days
union all
-- Of the figures for one day, the finest count.
select organization_id, variant_id, shop_id, on_day as sale_date, quantity
from spread
anti join days using (organization_id, variant_id, shop_id, on_day)
qualify
    total_of <> 'month'
    or bool_and(total_of = 'month') over (partition by organization_id, variant_id, shop_id, on_day)
