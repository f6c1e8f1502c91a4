-- One row per move of a variant from a shop with too much to a shop with too little.
-- Spare units and wanted units are each laid end to end; a move is where the two overlap.
-- model: global, stored, exported
-- key: organization_id, variant_id, from_shop_id, to_shop_id
with spare as (
    select
        organization_id,
        variant_id,
        shop_id,
        surplus,
        sum(surplus) over (
            partition by organization_id, variant_id
            order by hub_no asc, status asc, surplus desc, shop_id asc
        ) as spare_end
    from int_stock_status
    cross join set_stock
    where surplus > 0 and (has_transfers or serves_shops)
),

wanted as (
    select
        organization_id,
        variant_id,
        shop_id,
        floor(target - available) as need,
        sum(floor(target - available)) over (
            partition by organization_id, variant_id
            order by days_left asc, daily_demand desc, shop_id asc
        ) as need_end
    from int_stock_status
    where is_short and need > 0
)

select
    organization_id,
    variant_id,
    spare.shop_id as from_shop_id,
    wanted.shop_id as to_shop_id,
    (least(spare_end, need_end) - greatest(spare_end - surplus, need_end - need))::bigint
        as quantity
from spare
inner join wanted using (organization_id, variant_id)
cross join set_stock
where quantity >= min_move_qty
