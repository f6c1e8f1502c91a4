-- The size of the worklists, and the built-in forecast's error on the last twelve weeks. Amounts
-- are empty where the products are in several currencies.
with summed as (
    select
        segment,
        count(*) as positions,
        max(snapshot_date) as snapshot_date,
        sum(stock_value) as stock_value,
        count(*) filter (current_stock > 0 and selected.stock_value is null) as unvalued_positions,
        count(*) filter (status = 'stocked_out') as stocked_out,
        count(*) filter (restock_score > 0) as to_reorder,
        sum(restock_value) as restock_value,
        count(*) filter (transfer_in_qty > 0) as to_receive,
        sum(transfer_in_qty)::bigint as transfer_qty,
        sum(rebalance_value) as rebalance_value,
        count(*) filter (markdown_qty > 0) as to_mark_down,
        sum(markdown_value) as markdown_value,
        count(*) filter (current_stock > 0 and days_since_sale is null and status <> 'hub')
            as never_sold,
        sum(selected.stock_value) filter (days_since_sale is null and status <> 'hub')
            as never_sold_value,
        sum(30 * daily_demand) as demand_30d,
        sum(restock_qty)::bigint as restock_qty,
        count(error_units) as tested_positions,
        pct(sum(error_units), sum(tested_units)) as forecast_error_pct,
        pct(sum(mean_error_units), sum(tested_units)) as mean_error_pct,
        count(*) filter (status = 'to_confirm') as to_confirm,
        min(plan_day) as earliest_count,
        count(*) filter (status = 'at_risk') as running_out,
        is_one_currency(selected.currency, organization_id) as adds_up,
        if(adds_up, min(selected.currency), 'multiple') as currency
    from selected
    group by segment
)

select
    * exclude (adds_up) replace (
        if(adds_up, stock_value, null) as stock_value,
        if(adds_up, restock_value, null) as restock_value,
        if(adds_up, rebalance_value, null) as rebalance_value,
        if(adds_up, markdown_value, null) as markdown_value,
        if(adds_up, never_sold_value, null) as never_sold_value
    )
from summed
