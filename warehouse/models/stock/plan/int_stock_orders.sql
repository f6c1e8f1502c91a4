-- One row per position on the lists: what is moved, what is then still to order, and the sales that
-- are lost if nothing is done until the next review.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with moved_in as (
    select organization_id, variant_id, to_shop_id as shop_id, sum(quantity) as units_in
    from stock_transfers
    group by all
),

moved_out as (
    select organization_id, variant_id, from_shop_id as shop_id, sum(quantity) as units_out
    from stock_transfers
    group by all
),

after_moves as (
    select
        int_stock_status.*,
        coalesce(units_in, 0)::bigint as transfer_in_qty,
        coalesce(units_out, 0)::bigint as transfer_out_qty,
        on_arrival(
            free_stock + transfer_in_qty - transfer_out_qty, lead_deficit, lead_net, is_lost
        ) as left_on_arrival,
        safety + review_deficit - left_on_arrival as to_bridge,
        safety + cover_demand - in_cover - left_on_arrival as to_cover,
        case
            when not is_short then 0
            when target_stock is not null
                then greatest(whole_units(target_stock - available - transfer_in_qty), 0)
            when daily_demand is null then null
            when units_for(to_bridge, safety) <= 0 then 0
            -- A delivery late in the days of cover is no help before it comes.
            else units_for(greatest(to_cover, to_bridge), safety)
        end::bigint as own_need,
        if(target_stock is null and own_need > 0, to_bridge, own_need) as shop_to_bridge,
        if(is_short, greatest(whole_deficit - greatest(free_stock, 0), 0), 0) as lost_units,
        least(divertible_qty, greatest(
            coalesce(
                available + transfer_in_qty - transfer_out_qty - target_stock,
                -greatest(to_cover, to_bridge)
            ),
            0
        )) as spare_coming,
        min(if(serves_shops, hub_no, null)) over (partition by organization_id, variant_id)
            as ordering_hub_no
    from int_stock_status
    left join moved_in using (organization_id, variant_id, shop_id)
    left join moved_out using (organization_id, variant_id, shop_id)
),

-- The first hub that has the product orders for all. What hubs have to spare counts against that.
for_all as (
    select
        *,
        sum(if(serves_shops, to_bridge, shop_to_bridge)) over product
            as all_to_bridge,
        sum(if(serves_shops, to_cover, own_need)) over product as all_to_cover,
        if(
            round(all_to_bridge, 6) > 0, whole_units(greatest(all_to_cover, all_to_bridge)), 0
        )::bigint as hub_need,
        sum(greatest(lost_units - transfer_in_qty, 0)) over product as hub_lost_units,
        -- Without a hub, what comes for one shop beyond its need covers the others'.
        sum(if(own_need > 0, 0, spare_coming)) over product as all_spare,
        case
            when ordering_hub_no is not null or all_spare < 1 or own_need = 0 then 0
            when round(all_to_bridge, 6) <= all_spare then own_need
            else least(floor(own_need * all_spare / all_to_cover), own_need)
        end::bigint as covered_qty
    from after_moves
    window product as (partition by organization_id, variant_id)
)

select
    * exclude (shop_to_bridge, all_to_bridge, all_to_cover, hub_need, hub_lost_units, all_spare),
    coalesce(hub_no = ordering_hub_no, false) as orders_for_all,
    case
        when orders_for_all then hub_need
        when ordering_hub_no is not null then 0
        else own_need - covered_qty
    end as restock_qty,
    if(orders_for_all, hub_lost_units, greatest(lost_units - transfer_in_qty, 0))
        as lost_without_order
from for_all
