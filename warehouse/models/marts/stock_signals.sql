-- One row per product at a location with a recent count: its status, three scores, and the reason.
-- model: global, stored, exported
-- key: organization_id, variant_id, shop_id
-- needs: src_stock_snapshot
with scaled as (
    select
        *,
        -- Money counts against the organization's largest line of the same kind.
        coalesce(sqrt(clamped(restock_value / nullif(max(restock_value) over org, 0))), 0.5)
            as restock_size,
        coalesce(sqrt(clamped(rebalance_value / nullif(max(rebalance_value) over org, 0))), 0.5)
            as rebalance_size,
        coalesce(sqrt(clamped(markdown_value / nullif(max(markdown_value) over org, 0))), 0.5)
            as markdown_size,
        coalesce(clamped(forecast_confidence), 0.5) as trust
    from int_stock_actions
    window org as (partition by organization_id, currency)
)

select
    organization_id, variant_id, shop_id, snapshot_date, product_name, brand_id, category_id,
    supplier_id, status, current_stock,
    incoming_qty as on_order_qty,
    available, daily_demand, days_of_cover,
    days_since_sale, lead_days, target, forecast_30d, forecast_confidence, forecast_source,
    gross_margin_pct,
    plan_day + floor(days_left)::integer as stockout_date,
    restock_qty, transfer_in_qty, transfer_out_qty, markdown_qty, markdown_pct,
    -- A position whose quantity nothing gives is on the list too.
    if(
        coalesce(restock_qty, 1) > 0,
        greatest(0.45 * urgency + 0.45 * restock_size + 0.1 * trust, 0.01),
        0
    )::double as restock_score,
    case
        when transfer_in_qty > 0 then 0.45 * urgency + 0.45 * rebalance_size + 0.1 * trust
        when transfer_out_qty > 0 then 0.45 * overhang + 0.45 * rebalance_size + 0.1 * trust
        else 0
    end::double as rebalance_score,
    if(
        markdown_qty > 0, 0.2 * staleness + 0.2 * overhang + 0.6 * markdown_size, 0
    )::double as markdown_score,
    stock_value, restock_value, rebalance_value, markdown_value, value_at_stake, reason,
    committed_qty,
    if(daily_demand is null, null, safety) as safety_stock,
    currency, unavailable_qty, expired_qty, expiring_qty
from scaled
inner join int_stock_reasons using (position_key)
