-- What to buy from each supplier: a product's need over all shops, raised to its minimum and to
-- whole packs.
select
    segment,
    organization_id,
    supplier_id,
    variant_id,
    any_value(product_name) as product_name,
    measure(restock_qty) as needed_qty,
    in_whole_packs(greatest(needed_qty, any_value(min_order_qty)), any_value(pack_size))
        as order_qty,
    any_value(pack_size) as pack_size,
    any_value(unit_cost) as unit_cost,
    (order_qty * any_value(unit_cost))::decimal(38, 2) as cost,
    any_value(currency) as currency,
    max(plan_day + ceil(lead_days)::integer) as arrival_date,
    any_value(min_order_qty) as min_order_qty,
    max(plan_day) as snapshot_date,
    measure(positions) as positions
from selected
where restock_qty > 0
group by segment, organization_id, supplier_id, variant_id
