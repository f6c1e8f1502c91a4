-- One row per position and day counted: decision_context, with what the signals need besides.
-- model: global, stored
-- key: position_key, snapshot_date
with margins as (
    select
        position_key,
        coalesce(snapshot_date, date '0001-01-01') as known_from,
        avg(gross_margin_pct) as gross_margin_pct
    from stg_margins
    inner join int_positions using (organization_id, variant_id, shop_id)
    group by all
),

products as (
    select
        int_positions.*,
        stg_products.* exclude (organization_id, variant_id),
        pct(unit_price - unit_cost, greatest(unit_price, 0)) as list_margin_pct
    from int_positions
    left join stg_products using (organization_id, variant_id)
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
    coalesce(
        stock.days_of_supply,
        if(sold_28d > 1e-6, greatest(stock.current_stock, 0) * sales.days_covered / sold_28d, null)
    ) as days_of_cover,
    coalesce(margins.gross_margin_pct, products.list_margin_pct) as gross_margin_pct,
    if(window_end is null, null, sell_through(sold_7d, stock.current_stock)) as sell_through_7d,
    if(window_end is null, null, sell_through(sold_30d, stock.current_stock)) as sell_through_30d,
    if(window_end is null, null, sell_through(sold_90d, stock.current_stock)) as sell_through_90d,
    coalesce(
        stock.snapshot_date - stock.last_sale_date, sales.window_end - sales.last_sold_on
    ) as days_since_sale,
    coalesce(days_since_sale >= aged_stock_threshold_days, false) as aged_stock_flag,
    coalesce(given.forecast_30d, built_in.forecast_30d) as forecast_30d,
    if(
        given.forecast_30d is null, built_in.forecast_confidence, given.forecast_confidence
    ) as forecast_confidence,
    case
        when given.forecast_30d is not null then 'file'
        when built_in.forecast_30d is not null then 'sales'
    end as forecast_source,
    coalesce(stock.brand_id, products.brand_id) as brand_id,
    products.category_id,
    products.supplier_id,
    products.lead_time_days,
    stock.created_at::timestamp as created_at,
    stock.updated_at::timestamp as updated_at,
    coalesce(given.days_ahead, 30) as forecast_days,
    stock.is_latest,
    products.product_name,
    products.unit_cost,
    products.unit_price,
    products.list_margin_pct
from int_stock as stock
cross join set_stock
inner join products on stock.position_key = products.position_key
left join int_sales_windows as sales
    on stock.position_key = sales.position_key and stock.snapshot_date = sales.snapshot_date
left join int_file_forecasts as given
    on stock.position_key = given.position_key and stock.snapshot_date = given.snapshot_date
left join int_sales_forecasts as built_in
    on if(stock.is_latest, stock.position_key, null) = built_in.position_key
asof left join margins
    on stock.position_key = margins.position_key and stock.snapshot_date >= margins.known_from
