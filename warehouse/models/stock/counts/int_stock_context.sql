-- One row per position and day counted: decision_context, with the position's key.
-- model: global, stored
-- key: position_key, snapshot_date
-- needs: src_stock_snapshot
with products as (
    select
        int_positions.*,
        stg_products.* exclude (organization_id, variant_id),
        end_day
    from int_positions
    left join stg_products using (organization_id, variant_id)
    left join int_sales_spans using (organization_id)
),

-- A shop's latest count has the forecast that the lists go by, and the others their week's run.
built_in as (
    select
        position_key, run, forecast_30d,
        null::double as forecast_confidence,
        'sales' as forecast_source
    from int_forecast_runs
    union all
    select position_key, -1 as run, forecast_30d, forecast_confidence, forecast_source
    from int_stock_now
    where forecast_source in ('sales', 'borrowed')
),

-- An as-of join would sort all the counts, with all their columns.
margins as (
    select
        *,
        lead(known_from, 1, date 'infinity') over (partition by position_key order by known_from)
            as replaced_on
    from int_margins
),

-- This join holds one side in memory, so it comes before those that make the rows wide.
stock as (
    select int_counts.*, sales.* exclude (position_key, snapshot_date)
    from int_counts
    left join int_sales_windows as sales using (position_key, snapshot_date)
    where is_recent and first_uom is not distinct from last_uom
)

select
    stock.position_key,
    products.organization_id,
    products.variant_id,
    products.shop_id,
    stock.snapshot_date,
    stock.current_stock,
    stock.on_order_qty,
    stock.target_stock,
    days_covered_by(
        stock.sellable_stock - if(stock.is_latest, coalesce(latest.expiring_qty, 0), 0),
        stock.current_stock - stock.unavailable_qty,
        stock.days_of_supply,
        if(sold_28d > 1e-6, sold_28d / days_covered, null)
    ) as days_of_cover,
    coalesce(margins.gross_margin_pct, products.list_margin_pct) as gross_margin_pct,
    if(window_end is null, null, sell_through(sold_7d, stock.current_stock)) as sell_through_7d,
    if(window_end is null, null, sell_through(sold_30d, stock.current_stock)) as sell_through_30d,
    if(window_end is null, null, sell_through(sold_90d, stock.current_stock)) as sell_through_90d,
    case
        when stock.is_latest then coalesce(latest.is_aged, false)
        else coalesce(
            coalesce(stock.snapshot_date - stock.last_sale_date, window_end - last_sold_on)
            >= aged_stock_threshold_days,
            false
        )
    end as aged_stock_flag,
    coalesce(given.forecast_30d, built_in.forecast_30d) as forecast_30d,
    if(
        given.forecast_30d is null, built_in.forecast_confidence, given.forecast_confidence
    ) as forecast_confidence,
    case
        when given.forecast_30d is not null then 'file'
        when built_in.forecast_30d is not null then built_in.forecast_source
    end as forecast_source,
    coalesce(stock.brand_id, products.brand_id) as brand_id,
    products.category_id,
    products.supplier_id,
    products.lead_time_days,
    stock.created_at::timestamp as created_at,
    stock.updated_at::timestamp as updated_at
from stock
cross join set_stock
inner join products on stock.position_key = products.position_key
left join int_file_forecasts as given
    on stock.position_key = given.position_key and stock.snapshot_date = given.snapshot_date
left join int_stock_now as latest on stock.position_key = latest.position_key
left join built_in
    on
        stock.position_key = built_in.position_key
        and if(stock.is_latest, -1, greatest(products.end_day - stock.snapshot_date + 6, 0) // 7)
        = built_in.run
left join margins
    on
        stock.position_key = margins.position_key
        and stock.snapshot_date >= known_from and stock.snapshot_date < replaced_on
