-- One row per promotion. It `is_used` if it names a position and does not end before it begins.
-- model: global, stored
-- key: organization_id, variant_id, category_id, shop_id, start_date
-- needs: src_promotions
with stocked as (
    select organization_id, variant_id, category_id, shop_id from int_positions
    left join stg_products using (organization_id, variant_id)
),

-- Each position can be named by its product or its category, and with or without its shop.
targets as (
    select distinct
        organization_id,
        if(names_product, variant_id, null) as variant_id,
        if(names_product, null, category_id) as category_id,
        if(names_shop, shop_id, 'default') as shop_id
    from stocked
    cross join (values (true), (false)) as products (names_product)
    cross join (values (true), (false)) as shops (names_shop)
    where names_product or category_id is not null
)

select
    promotions.*,
    targets.organization_id is not null and end_date >= start_date as is_used
from stg_promotions as promotions
left join targets
    on
        promotions.organization_id = targets.organization_id
        and promotions.shop_id = targets.shop_id
        and promotions.variant_id is not distinct from targets.variant_id
        and if(promotions.variant_id is null, promotions.category_id, null)
        is not distinct from targets.category_id
