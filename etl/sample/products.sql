-- One client's for its stock, and the same under `default` for every client's lines.
select
    organization_id,
    sku(product_no) as variant_id,
    ['Trail', 'Summit', 'River', 'Alpine', 'Coast', 'Forest'][1 + (product_no - 1) // 10] || ' '
    || [
        'flask',
        'lantern',
        'daypack',
        'fleece',
        'stove',
        'socks',
        'mat',
        'gloves',
        'map case',
        'cap'
    ][
        1 + product_no % 10
    ] as product_name,
    ['Alder', 'Northway', 'Kestrel'][1 + product_no % 3] as brand_id,
    [
        'Kitchen',
        'Camp',
        'Bags',
        'Clothing',
        'Kitchen',
        'Clothing',
        'Camp',
        'Clothing',
        'Bags',
        'Clothing'
    ][
        1 + product_no % 10
    ] as category_id,
    ['Fjell Supply', 'Meridian Trading', 'Oakline', 'Tern Goods'][1 + product_no % 4]
        as supplier_id,
    round(price(product_no) * (0.4 + 0.2 * chance(product_no, 'cost')), 2) as unit_cost,
    price(product_no) as unit_price,
    [10, 21, 14, null][1 + product_no % 4] as lead_time_days,
    [12, 6, 10, null][1 + product_no % 4] as pack_size,
    if(product_no % 4 = 1, 48, null) as min_order_qty,
    'EUR' as currency
from range(1, 61) as products (product_no)
cross join unnest(['C01', 'default']) as owners (organization_id)
order by organization_id, product_no
