-- One row per client and import that holds any of its orders, lines or events.
-- model: global, stored
-- key: client_key, import_no
with named as (
    select
        import_no,
        unnest(clients, recursive := true) as client
    from stg_files
),

held as (
    select client_key, import_no from int_part_files
    union
    select client_key, import_no
    from named
    inner join int_clients using (company_id, client_id)
    where client_id <> 'unknown'
)

select
    client_key,
    company_id,
    client_id,
    import_no,
    layout,
    is_backfill
from held
inner join int_clients using (client_key)
inner join stg_files using (import_no)
order by client_key, import_no
