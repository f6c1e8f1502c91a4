-- One row per order with kept columns: its own, and those of its client, site and ship-to.
-- model: per order, stored
-- key: order_key
with orders as not materialized (
    select order_key, company_id, order_id, client_id, site_id, consignee_id
    from mart_order_dimensions
),

parts as (
    select order_key, client_id, columns('^kept_')
    from orders
    inner join stg_order_kept using (company_id, order_id)
    union all by name
    select order_key, client_id, columns('^kept_')
    from orders
    inner join stg_clients using (client_id)
    where kept_ is not null
    union all by name
    select order_key, client_id, columns('^kept_')
    from orders
    inner join stg_sites using (site_id)
    where kept_ is not null
    union all by name
    select order_key, client_id, columns('^kept_')
    from orders
    inner join stg_consignees using (consignee_id)
    where kept_ is not null
)

select
    order_key,
    client_id,
    any_value(columns('^kept_'))
from parts
group by order_key, client_id
order by order_key
