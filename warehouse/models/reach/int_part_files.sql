-- One row per client and import that gave one of its orders first, last, or one of its times.
-- model: per part, stored
-- key: client_key, import_no
with listed as (
    select distinct
        client_key,
        imports
    from int_order_files
    where client_key is not null
)

select distinct client_key, unnest(imports) as import_no from listed
order by all
