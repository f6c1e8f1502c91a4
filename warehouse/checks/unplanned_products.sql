-- warning: Products have a forecast or sell like another, and are not planned for want of a count
-- needs: src_sales_forecasts or src_products.sells_like
with latest as (
    select organization_id, max(snapshot_date) as counted_on from int_shop_counts
    group by organization_id
),

forecast as (
    select distinct organization_id, variant_id, shop_id
    from stg_forecasts
    inner join latest using (organization_id)
    where quantity > 0 and forecast_date between counted_on + 1 and counted_on + 366
)

select
    'product ' || variant_id || if(shop_id = 'default', ' without a shop', ' in shop ' || shop_id)
        as example
from forecast
anti join int_positions using (organization_id, variant_id, shop_id)
union all
select 'product ' || variant_id || ', which sells like ' || sells_like as example
from stg_products
semi join latest using (organization_id)
anti join int_positions using (organization_id, variant_id)
where sells_like is not null
