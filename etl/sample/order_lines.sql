select
    order_id,
    line_id,
    sku(product_no) as variant_id,
    units_ordered,
    if(has_left, units_ordered - is_short::integer, null) as units_picked,
    if(has_left, chance(subject, 'error') > 0.006, null) as is_accurate,
    if(has_left, 20 + floor(chance(subject, 'time') * 50)::integer, null) as pick_time_sec,
    price(product_no) as unit_price
from planned_lines
order by n, line_id
