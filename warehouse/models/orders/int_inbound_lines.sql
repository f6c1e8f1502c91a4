-- One row per inbound line with a product. It is made by the inbound build, and is all that the
-- stock models know of it. A line's client is its organization, and its site is its shop.
-- model: global, stored
-- key: line_key
-- needs: src_inbound
select
    lines.line_key,
    if(lines.client_id = 'unknown', 'default', lines.client_id) as organization_id,
    lines.variant_id,
    coalesce(orders.site_id, 'default') as shop_id,
    numbers.company_id,
    numbers.order_id as po_id,
    nullif(numbers.supplier_id, 'unknown') as supplier_id,
    verdicts.order_date::date as ordered_on,
    coalesce(own.delivery_promise, verdicts.promised_delivery_date)::date as due_on,
    coalesce(lines.delivered_date, verdicts.delivered_date)::date as received_on,
    lines.units_ordered,
    lines.units_picked as units_received,
    case
        when verdicts.outcome = 'cancelled' or lines.is_cancelled then 'cancelled'
        else coalesce(own.delivery_outcome, verdicts.outcome)
    end as outcome,
    now_at::date as now_day
from stg_lines as lines
inner join stg_order_keys as numbers on lines.order_key = numbers.order_key
inner join stg_orders as orders on lines.order_key = orders.order_key
inner join int_order_verdicts as verdicts on lines.order_key = verdicts.order_key
inner join int_client_now on lines.client_key = int_client_now.client_key
left join int_line_outcomes as own on lines.line_key = own.line_key
where lines.variant_id is not null and lines.needs_shipping
order by lines.line_key
