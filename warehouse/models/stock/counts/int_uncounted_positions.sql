-- One row per position that no count has ever had, and that is planned as if it had no stock,
-- because it has a forecast or sells like another. It is left out wherever its stock may exist.
-- model: global, stored
-- key: organization_id, variant_id, shop_id
-- needs: src_sales_forecasts or src_products.sells_like
with counted as (
    select distinct organization_id, variant_id, shop_id from stg_stock_counts
),

shops as (
    select organization_id, shop_id, snapshot_date, has_zero_rows from int_shop_counts
    where is_latest
),

organizations as (
    select
        organization_id,
        max(snapshot_date) as counted_on,
        bool_or(has_zero_rows) as counts_zeros,
        bool_and(shop_id = 'default') as names_no_shop
    from shops
    group by organization_id
),

forecast as (
    select distinct organization_id, variant_id, shop_id
    from stg_forecasts
    inner join organizations using (organization_id)
    where quantity > 0 and forecast_date between counted_on + 1 and counted_on + 366
),

sold as (
    select
        organization_id, variant_id, shop_id,
        min(first_day) as first_sold_on,
        max(final_day) as last_sold_on
    from stg_sale_rows
    where quantity > 0
    group by all
),

-- After four weeks on sale, a product is taken to be in all the shops that are to have it.
established as (
    select organization_id, variant_id
    from sold
    inner join organizations using (organization_id)
    where first_sold_on <= counted_on - 27
),

alike as (
    select products.organization_id, products.variant_id, in_use.shop_id
    from stg_products as products
    anti join established using (organization_id, variant_id)
    -- A forecast for all shops together would be bought a second time in each.
    anti join (
        select organization_id, variant_id from forecast
        anti join shops using (organization_id, shop_id)
    ) as planned_as_a_whole using (organization_id, variant_id)
    inner join (select * from counted semi join shops using (organization_id, shop_id)) as in_use
        on products.organization_id = in_use.organization_id and sells_like = in_use.variant_id
),

wanted as (
    select * from forecast
    union
    select * from alike
),

products as (
    select organization_id, variant_id, bool_or(shop_id = 'default') as is_counted_without_shop
    from counted
    group by all
),

-- Some count must cover the place, and none may have the same stock under another shop's name.
covered as (
    select
        organization_id, variant_id, shop_id,
        coalesce(shops.snapshot_date, counted_on) as plan_day,
        coalesce(has_zero_rows, counts_zeros) as lists_sold_out,
        shop_id = 'default' or names_no_shop as is_anywhere
    from wanted
    anti join counted using (organization_id, variant_id, shop_id)
    inner join organizations using (organization_id)
    left join shops using (organization_id, shop_id)
    left join products using (organization_id, variant_id)
    where
        if(
            is_anywhere,
            is_counted_without_shop is null,
            shops.snapshot_date is not null and is_counted_without_shop is not true
        )
    -- A forecast without a shop, beside those for shops, is their sum.
    qualify shop_id <> 'default' or count(*) over (partition by organization_id, variant_id) = 1
)

-- What has sold was there. It is gone only if a later count leaves out what is sold out.
select covered.organization_id, covered.variant_id, covered.shop_id, plan_day
from covered
anti join sold
    on
        covered.organization_id = sold.organization_id and covered.variant_id = sold.variant_id
        and (is_anywhere or sold.shop_id in (covered.shop_id, 'default'))
        and (last_sold_on > plan_day or lists_sold_out)
