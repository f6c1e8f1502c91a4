select
    'C01' as organization_id,
    sku(product_no) as variant_id,
    shop_id,
    on_day as snapshot_date,
    case
        when is_lopsided and shop_id = 'Utrecht' then sold_since - quantity
        when is_lopsided and shop_id = 'Ghent' then ceil(240 * pace) + sold_since - quantity
        -- A delivery comes whenever a batch has been sold.
        else ceil(20 * pace) + ceil(45 * pace) - sold_so_far % ceil(45 * pace)
    end::integer as current_stock_qty
from shelf_days
where ago < 45
order by on_day, shelf
