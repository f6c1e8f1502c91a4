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
    end::integer as current_stock_qty,
    -- A few shelves have had stock blocked for a week, and the socks are in dated lots.
    if(ago < 7 and chance(shelf, 'blocked') < 0.04, current_stock_qty // 3, 0) as unavailable_qty,
    if(
        ago = 0 and product_no % 30 = 5,
        on_day + (60 * chance(shelf, 'expiry'))::integer - 10, null
    ) as expiry_date
from shelf_days
where ago < 45
order by on_day, shelf
