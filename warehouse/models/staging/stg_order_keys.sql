-- One row per order that has a row in `orders` or an event.
-- order_key stands for (company_id, order_id) within a build, as numbers join and sort faster.
-- client_key stands for a client within a company. Orders without one count as one client.
-- Orders with the same terms_key are alike in all that terms can ask for.
-- model: per order, stored, compared
-- key: order_key
with with_events as (
    select distinct
        company_id,
        order_id
    from src_order_events
),

orders as (
    select
        company_id,
        order_id,
        coalesce(src_orders.client_id, 'unknown') as client_id,
        coalesce(src_orders.supplier_id, 'unknown') as supplier_id,
        lower(coalesce(order_type, 'unknown')) as type_word,
        lower(coalesce(service_level, 'unknown')) as service_word,
        coalesce(src_orders.client_id = first_client_id, true) as is_first_client,
        src_orders.last_import is not null as is_in_orders
    from src_orders
    full join with_events using (company_id, order_id)
    -- A number that only an invoice has is no order.
    where src_orders.last_import is not null or with_events.order_id is not null
)

select
    order_key,
    company_id,
    order_id,
    client_id,
    hash(home_company(company_id, client_id), client_id) as client_key,
    supplier_id,
    type_word,
    service_word,
    hash([client_id, supplier_id, type_word, service_word]) as terms_key,
    is_first_client,
    is_in_orders
from orders
inner join src_order_keys using (company_id, order_id)
order by order_key
