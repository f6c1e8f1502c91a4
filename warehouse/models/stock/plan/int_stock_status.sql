-- One row per position on the lists: its target and status, before any stock is moved.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
with on_order as (
    select
        position_key,
        round(sum(quantity), 2) as incoming_qty,
        min(expected_date) filter (delivery_kind <> 'overdue') as next_delivery,
        sum(quantity) filter (is_planned_from_this_count) as just_marked_qty,
        sum(quantity) filter (delivery_kind = 'received') as received_since_qty,
        bool_or(delivery_kind = 'overdue') as has_overdue_delivery
    from int_deliveries
    group by position_key
),

placed as (
    select position_key, sum(units) as placed_qty from int_placed_deliveries
    group by position_key
),

measured as (
    select
        int_stock_now.* exclude (curve, on_order_qty),
        int_projections.* exclude (position_key, organization_id),
        on_order.* exclude (position_key),
        -- What is on its way could go to another shop instead, if it was placed here or may be
        -- moved.
        coalesce(if(has_transfers, in_time, least(in_time, coalesce(placed_qty, 0))), 0)
            as divertible_qty,
        review_days, cover_days, excess_days, aged_stock_threshold_days, is_lost,
        coalesce(safety_stock, 0) as safety,
        round(free_stock + in_time, 6) as available,
        coalesce(target_stock, units_for(lead_demand + cover_demand + safety, safety)) as target,
        round(demand_until(curve, step_days, excess_days), 6) as excess_from,
        units_for(
            safety + review_deficit - on_arrival(free_stock, lead_deficit, lead_net, is_lost),
            safety
        )
        > 0 as falls_below_safety,
        hub_no is not null
        and max(if(hub_no is null, daily_demand, 0)) over product > 0
            as serves_shops
    from int_stock_now
    inner join int_projections using (position_key)
    left join int_safety_stock using (position_key)
    left join on_order using (position_key)
    left join placed using (position_key)
    cross join set_stock
    window product as (partition by int_stock_now.organization_id, variant_id)
)

select
    *,
    case
        when serves_shops and coalesce(daily_demand, 0) = 0 then 'hub'
        when
            sellable_stock <= 0 and days_empty >= 180 and coalesce(forecast_source, '') <> 'file'
            and daily_demand > 0 and target_stock is null
            then 'to_confirm'
        when
            sellable_stock <= 0
            and (daily_demand > 0 or days_since_sale < aged_stock_threshold_days)
            then 'stocked_out'
        when sellable_stock > 0 and is_aged then 'aged'
        when sellable_stock <= 0 or daily_demand is null then 'no_signal'
        when
            round(lead_deficit - free_stock, 6) > 0
            and (falls_below_safety or incoming_qty > 0)
            then 'at_risk'
        when falls_below_safety then 'reorder'
        when free_stock > greatest(target, excess_from) and not serves_shops then 'excess'
        else 'ok'
    end as status,
    status in ('stocked_out', 'at_risk', 'reorder') as is_short,
    if(status = 'stocked_out', 0, days_to_empty) as days_left,
    case
        when serves_shops or status in ('aged', 'excess')
            then greatest(floor(free_stock - greatest(target, 0)), 0)
        else 0
    end as surplus
from measured
