-- One row per client and import that gave one of its orders first, last, or one of its times.
-- model: per partition, stored
-- key: client_key, import_no
-- needs: src_order_keys
with given as (
    select
        company_id,
        order_id,
        import_of(arrival) as first_import,
        last_import, order_date_import, picked_at_import, packed_at_import, ship_date_import,
        delivered_date_import
    from src_orders
    union all by name
    select
        company_id,
        order_id,
        import_of(arrival) as first_import,
        last_import, ship_date_import, delivered_date_import,
        true as is_line
    from src_order_lines
    union all by name
    select
        company_id,
        order_id,
        import_of(min(arrival)) as first_import,
        import_of(max(arrival)) as newest_import,
        max(last_import) as last_import
    from src_order_events
    where transition(lifecycle) = 'complete'
    group by company_id, order_id
),

of_clients as (
    select distinct client_key, client_id, given.* exclude (order_id, is_line)
    from given
    inner join stg_order_keys using (company_id, order_id)
    where is_in_orders or is_line is null
)

select distinct
    client_key,
    home_company(company_id, client_id) as company_id,
    client_id,
    unnest(list_distinct([*columns('_import$')])) as import_no
from of_clients
order by all
