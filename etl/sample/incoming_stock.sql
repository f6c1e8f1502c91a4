-- Some of the shelves that are lowest have a delivery on its way.
select
    'C01' as organization_id,
    'PO-' || (5001 + product_no % 4) as po_id,
    sku(product_no) as variant_id,
    shop_id,
    ceil(45 * pace)::integer as quantity,
    getvariable('today') + 3 + 2 * (product_no % 4)::integer as expected_date
from shelf_days
where
    ago = 0 and not is_lopsided and not is_discontinued
    and sold_so_far % ceil(45 * pace) > 36 * pace and chance(shelf, 'on order') < 0.5
order by po_id, shelf
