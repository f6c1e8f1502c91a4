-- One row per position in its shop's latest count: how much to move, order and mark down.
-- model: global, stored
-- key: position_key
with moved_in as (
    select organization_id, variant_id, to_shop_id as shop_id, sum(quantity) as units_in
    from stock_transfers
    group by all
),

moved_out as (
    select organization_id, variant_id, from_shop_id as shop_id, sum(quantity) as units_out
    from stock_transfers
    group by all
)

select
    int_stock_status.*,
    coalesce(units_in, 0)::bigint as transfer_in_qty,
    coalesce(units_out, 0)::bigint as transfer_out_qty,
    case
        when not is_short then 0
        when target is not null then greatest(whole_units(target - available - transfer_in_qty), 0)
    end::bigint as restock_qty,
    (surplus - transfer_out_qty)::bigint as markdown_qty,
    -- Each is 0.5, neutral, where its input is missing.
    coalesce(clamped(1 - days_left / greatest(lead_days + review_days, 1)), 0.5) as urgency,
    coalesce(clamped(days_since_sale / (2 * aged_stock_threshold_days)), 0.5) as staleness,
    case
        when daily_demand is null then 0.5
        when daily_demand = 0 then 1
        else clamped(((current_stock - transfer_out_qty) / daily_demand / excess_days - 1) / 3)
    end as overhang,
    -- Where the margin is unknown, 30% is the most that is suggested.
    least(coalesce(least(gross_margin_pct, list_margin_pct), 30), 70) as deepest_pct,
    if(
        markdown_qty > 0 and deepest_pct >= 1,
        greatest(floor(deepest_pct * (0.2 + 0.4 * staleness + 0.4 * overhang) + 1e-9), 1), null
    )::double as markdown_pct,
    (greatest(current_stock, 0) * unit_cost)::decimal(38, 2) as stock_value,
    (nullif(restock_qty, 0) * unit_price)::decimal(38, 2) as restock_value,
    (nullif(transfer_in_qty + transfer_out_qty, 0) * unit_price)::decimal(38, 2) as rebalance_value,
    (nullif(markdown_qty, 0) * unit_cost)::decimal(38, 2) as markdown_value
from int_stock_status
left join moved_in using (organization_id, variant_id, shop_id)
left join moved_out using (organization_id, variant_id, shop_id)
