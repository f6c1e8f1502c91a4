-- One row per position on the lists: how much to mark down, what its work is worth, and how
-- pressing.
-- model: global, stored
-- key: position_key
-- needs: src_stock_snapshot
select
    *,
    case
        when serves_shops then 0
        -- The moves leave it with no more than a position that is not in excess may have.
        when status = 'excess' and free_stock - transfer_out_qty <= excess_from then 0
        else surplus - transfer_out_qty
    end::bigint as surplus_left,
    (surplus_left + floor(round(expiring_qty + expired_qty, 6)))::bigint as markdown_qty,
    -- No cut sells what has expired.
    surplus_left + expiring_qty >= 1 as takes_a_cut,
    -- Each is 0.5, neutral, where its input is missing.
    coalesce(clamped(1 - days_left / greatest(lead_days + review_days, 1)), 0.5) as urgency,
    coalesce(clamped(days_since_sale / (2 * aged_stock_threshold_days)), 0.5) as staleness,
    case
        when daily_demand is null then 0.5
        when daily_demand = 0 then 1
        else clamped(((sellable_stock - transfer_out_qty) / daily_demand / excess_days - 1) / 3)
    end as overhang,
    if(gross_margin_pct is null, null, least(gross_margin_pct, list_margin_pct, 70)) as deepest_pct,
    if(
        takes_a_cut and deepest_pct >= 1,
        greatest(floor(deepest_pct * (0.2 + 0.4 * staleness + 0.4 * overhang) + 1e-9), 1), null
    )::double as markdown_pct,
    (greatest(current_stock, 0) * unit_cost)::decimal(38, 2) as stock_value,
    if(is_short and daily_demand is not null, lost_units * unit_price, null)::decimal(38, 2)
        as value_at_stake,
    if(
        restock_qty > 0 and (orders_for_all or daily_demand is not null),
        lost_without_order * unit_price,
        null
    )::decimal(38, 2) as restock_value,
    if(
        transfer_in_qty > 0 and daily_demand is not null,
        least(transfer_in_qty, lost_units) * unit_price,
        null
    )::decimal(38, 2) as rebalance_value,
    (nullif(markdown_qty, 0) * unit_cost)::decimal(38, 2) as markdown_value
from int_stock_orders
