-- One row per order: most of what reports group and filter by.
-- model: per order, stored
-- key: order_key
select
    order_keys.order_key,
    order_keys.company_id,
    order_keys.order_id,
    order_keys.client_id,
    coalesce(clients.client_name, order_keys.client_id) as client_name,
    coalesce(clients.client_segment, 'unknown') as client_segment,
    coalesce(clients.client_tier, 'unknown') as client_tier,
    coalesce(clients.home_region, 'unknown') as home_region,
    coalesce(orders.site_id, 'unknown') as site_id,
    coalesce(sites.site_name, orders.site_id, 'unknown') as site_name,
    coalesce(sites.site_region, 'unknown') as site_region,
    coalesce(sites.site_type, 'unknown') as site_type,
    coalesce(orders.consignee_id, 'unknown') as consignee_id,
    coalesce(consignees.consignee_country, 'unknown') as consignee_country,
    order_keys.supplier_id,
    coalesce(orders.carrier, 'unknown') as carrier,
    coalesce(orders.service_level, 'unknown') as service_level,
    coalesce(orders.order_type, 'unknown') as order_type,
    coalesce(orders.temp_class, 'unknown') as temp_class,
    coalesce(orders.dest_region, consignees.consignee_region, 'unknown') as dest_region,
    coalesce(outcomes.outcome, 'unknown') as outcome,
    coalesce(outcomes.promise_basis, 'unknown') as promise_basis
from stg_order_keys as order_keys
left join stg_orders as orders on order_keys.order_key = orders.order_key
left join int_order_verdicts as outcomes on order_keys.order_key = outcomes.order_key
left join stg_clients as clients on order_keys.client_id = clients.client_id
left join stg_sites as sites on orders.site_id = sites.site_id
left join stg_consignees as consignees on orders.consignee_id = consignees.consignee_id
