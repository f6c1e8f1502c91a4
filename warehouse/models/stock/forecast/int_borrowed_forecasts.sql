-- One row per position that borrows the forecast of the product that it sells like, in the same
-- shop. Its `borrowed_share` falls from 1 to 0 over the first 28 days on which it was on sale.
-- model: global, stored
-- key: position_key
-- needs: src_products.sells_like
with forecast as (
    select position_key from int_sales_forecasts
    union
    select position_key from int_file_forecast_spans
),

lenders as (
    select position_key as lender_key, organization_id, shop_id, variant_id as sells_like
    from int_latest_stock
    semi join forecast using (position_key)
),

pairs as (
    select position_key, organization_id, lender_key, sells_like
    from int_latest_stock
    inner join stg_products using (organization_id, variant_id)
    inner join lenders using (organization_id, shop_id, sells_like)
    where position_key <> lender_key
),

on_sale as (
    select
        position_key,
        sum(least(usual_days, end_day - first_sold_on + 1 - 7 * weeks_ago)) as days_on_sale
    from int_demand_weeks
    inner join int_selling_times using (position_key)
    semi join pairs using (position_key)
    where 7 * weeks_ago <= end_day - first_sold_on
    group by position_key
),

-- Four weeks on the shelf without a sale show that it does not sell like the other.
long_in_stock as (
    select position_key
    from int_counts
    inner join int_sales_spans using (organization_id)
    where sellable_stock > 0 and snapshot_date <= end_day - 28
)

select
    position_key,
    organization_id,
    lender_key,
    sells_like,
    1 - coalesce(days_on_sale, 0) / 28 as borrowed_share
from pairs
left join on_sale using (position_key)
where coalesce(days_on_sale < 28, position_key not in (select position_key from long_in_stock))
