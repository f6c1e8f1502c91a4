-- One row per line of a purchase order that was placed here.
-- model: global, view
-- key: order_no, variant_id
select
    organization_id, order_no, po_id, supplier_id, po_status, variant_id, product_name,
    units_ordered, units_received, units_to_come, received_by_counts, received_on, unit_cost,
    line_cost(units_ordered, unit_cost) as cost,
    currency,
    placed_on as order_date,
    expected_date, is_overdue,
    if(is_overdue, latest_count - expected_date, null) as days_late,
    array_to_string(
        [
            each.shop_id || if(len(shops) > 1, ': ' || exact_units(each.quantity), '')
            for each in shops if each.shop_id <> 'default'
        ],
        ', '
    ) as for_shops,
    supplier_name, supplier_address, buyer_name, deliver_to
from int_purchase_lines
