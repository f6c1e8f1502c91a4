-- One row per position and day with a promotion, from three years before its organization's latest
-- count to a year after. Promotions do not add up: a product's comes before its category's, and a
-- shop's before one for all shops.
-- model: global, stored
-- key: position_key, on_day
-- needs: src_promotions
with latest as (
    select organization_id, max(snapshot_date) as counted_on from int_shop_counts
    group by organization_id
),

of_products as (
    select *, true as names_product from stg_promotions
    where variant_id is not null
    union all by name
    select promotions.* exclude (variant_id), products.variant_id, false as names_product
    from stg_promotions as promotions
    inner join stg_products as products using (organization_id, category_id)
    where promotions.variant_id is null
),

days as (
    select
        position_key, organization_id, start_date, end_date, uplift_pct, names_product,
        of_products.shop_id <> 'default' as names_shop,
        greatest(start_date, counted_on - 1098) as first_day,
        first_day + unnest(range(least(end_date, counted_on + 366) - first_day + 1))::integer
            as on_day
    from of_products
    inner join int_positions as positions using (organization_id, variant_id)
    inner join latest using (organization_id)
    where of_products.shop_id in (positions.shop_id, 'default')
)

select
    position_key,
    organization_id,
    on_day,
    start_date,
    end_date,
    if(uplift_pct < -100, -100, uplift_pct) / 100 as given_uplift
from days
qualify row_number() over (
    partition by position_key, on_day
    order by
        names_product desc, names_shop desc, uplift_pct desc nulls last,
        start_date asc, end_date asc
) = 1
