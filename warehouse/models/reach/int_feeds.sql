-- One row per client, with its feed: what says which files are its own.
-- Thousands of clients may come in the same files, and what follows is worked out once for them.
-- model: global, stored
-- key: client_key
with layouts as (
    select
        client_key,
        company_id,
        int_client_files.layout,
        -- A file that came late belongs before those that were stored already.
        min(if(is_backfill, 0, import_no)) filter (int_shared_files.layout is not null)
            as first_shared_no,
        list(import_no order by import_no) filter (int_shared_files.layout is null) as sole_imports
    from int_client_files
    left join int_shared_files using (import_no)
    group by all
),

sources as (
    select
        client_key,
        company_id,
        list(struct_pack(layout, first_shared_no, sole_imports) order by layout) as layouts
    from layouts
    group by all
)

select
    *,
    dense_rank() over (order by company_id, layouts)::integer as feed_no
from sources
order by client_key
