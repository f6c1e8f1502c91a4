select
    'C01' as organization_id,
    sku(product_no) as variant_id,
    shop_id,
    on_day as sale_date,
    quantity
from shelf_days
where quantity > 0
order by on_day, shelf
