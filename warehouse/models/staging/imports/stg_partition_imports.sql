-- One row per client and import that gave one of its orders first, last, or one of its times.
-- model: per partition, stored
-- key: client_key, import_no
-- needs: src_order_keys
with given as (
    select
        company_id,
        order_id,
        [
            import_of(arrival), last_import, order_date_import, picked_at_import,
            packed_at_import, ship_date_import, delivered_date_import
        ] as imports
    from src_orders
    union all
    select
        company_id,
        order_id,
        [import_of(arrival), last_import, ship_date_import, delivered_date_import] as imports
    from src_order_lines
    semi join src_orders using (company_id, order_id)
    union all
    select
        company_id,
        order_id,
        [import_of(min(arrival)), import_of(max(arrival)), max(last_import)] as imports
    from src_order_events
    where transition(lifecycle) = 'complete'
    group by company_id, order_id
),

of_clients as (
    select distinct client_key, company_id, client_id, imports
    from given
    inner join stg_order_keys using (company_id, order_id)
)

select distinct
    client_key,
    home_company(company_id, client_id) as company_id,
    client_id,
    unnest(list_distinct(imports)) as import_no
from of_clients
order by all
