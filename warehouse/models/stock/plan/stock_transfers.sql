-- One row per move of a variant from a shop with too much to a shop with too little.
-- Spare units and wanted units are each laid end to end; a move is where the two overlap.
-- model: global, stored, exported
-- key: organization_id, variant_id, from_shop_id, to_shop_id
-- needs: src_stock_snapshot
with spare as (
    select
        organization_id,
        variant_id,
        shop_id,
        surplus,
        serves_shops,
        sum(surplus) over (
            partition by organization_id, variant_id
            order by hub_no asc, status asc, surplus desc, shop_id asc
        ) as spare_end
    from int_stock_status
    cross join set_stock
    where surplus > 0 and (has_transfers or serves_shops)
),

needs as (
    select
        *,
        floor(round(greatest(
            -- An order that was placed since the count relies on the moves that were planned with
            -- it.
            target - available + coalesce(just_marked_qty, 0),
            -- A delivery that is in the target's time may still come after the shelf is empty.
            if(target_stock is null and next_delivery is not null, whole_deficit - free_stock, 0)
        ), 6)) as need
    from int_stock_status
    where (is_short or just_marked_qty > 0) and not serves_shops and surplus = 0
),

wanted as (
    select
        organization_id,
        variant_id,
        shop_id,
        need,
        sum(need) over (
            partition by organization_id, variant_id
            order by days_left asc, daily_demand desc, shop_id asc
        ) as need_end
    from needs
    where need > 0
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
-- A hub's shops have no other way to get even a single unit.
where quantity >= if(serves_shops, 1, min_move_qty)
