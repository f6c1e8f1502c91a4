-- One row per position in its shop's latest count: its status, three scores, and the reason.
-- model: global, stored, exported
-- key: organization_id, variant_id, shop_id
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
        coalesce(clamped(forecast_confidence), 0.5) as trust,
        case
            when daily_demand >= 1 then printf('%.1f a day', daily_demand)
            else printf('%.1f a month', 30 * daily_demand)
        end as pace,
        count_of_days(lead_days)
        || if(lead_time_days is null, ', assumed', '') as lead_text
    from int_stock_actions
    window org as (partition by organization_id)
)

select
    organization_id, variant_id, shop_id, snapshot_date, product_name, brand_id, category_id,
    supplier_id, status, current_stock, on_order_qty, available, daily_demand, days_of_cover,
    days_since_sale, lead_days, target, forecast_30d, forecast_confidence, forecast_source,
    gross_margin_pct,
    if(days_left < 3650, snapshot_date + floor(days_left)::integer, null) as stockout_date,
    restock_qty, transfer_in_qty, transfer_out_qty, markdown_qty, markdown_pct,
    if(
        is_short and coalesce(restock_qty, 1) > 0,
        0.45 * urgency + 0.45 * restock_size + 0.1 * trust,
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
    stock_value, restock_value, rebalance_value, markdown_value,
    list_sum([restock_value, rebalance_value, markdown_value]) as value_at_stake,
    concat_ws(
        ' ',
        case
            when
                status = 'stocked_out' and daily_demand > 0
                then 'Out of stock; sells ' || pace || '.'
            when status = 'stocked_out'
                then
                    'Out of stock; last sold ' || count_of_days(days_since_sale) || ' ago.'
            when status = 'aged' then printf('No sale for %d days.', days_since_sale)
            when status = 'no_signal' and days_since_sale is null then 'No sale on record.'
            when status = 'no_signal' then 'Nothing says how fast it would sell.'
            when daily_demand = 0 then 'No sales are expected.'
            when days_left < 1 then printf('Sells %s, so runs out today.', pace)
            else printf('Sells %s, so lasts %s.', pace, count_of_days(days_left))
        end,
        if(is_short, 'Lead time ' || lead_text || '.', null),
        if(
            not is_short and daily_demand > 0 and lead_time_days is null, 'Lead time assumed.', null
        ),
        if(markdown_qty > 0 and deepest_pct < 1, 'The margin allows no cut.', null),
        if(transfer_in_qty > 0, printf('Other shops can send %d.', transfer_in_qty), null),
        if(transfer_out_qty > 0, printf('Other shops need %d.', transfer_out_qty), null),
        if(
            markdown_pct = floor(gross_margin_pct),
            'The cut goes down to cost.',
            null
        ),
        if(
            markdown_qty > 0 and gross_margin_pct is null,
            'The margin is unknown: check the cost.',
            null
        )
    ) as reason
from scaled
