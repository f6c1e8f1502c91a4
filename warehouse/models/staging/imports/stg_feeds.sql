-- One row per feed: some clients, and the imports that speak for them. Those are the ones that hold
-- only such a client, and a layout's shared ones since the first that held it, so that a quiet
-- client keeps up. Thousands of clients may come in the same files, and they then are one feed.
-- For example, files 1 and 3 hold clients A and B, file 2 only A, and file 4 B and C. If all have
-- one layout, A's feed has all four, B's has 1, 3 and 4, and C's has 4.
-- model: global, stored
-- key: feed_no
-- needs: src_order_keys
with named as (
    select import_no, unnest(clients, recursive := true) as client from stg_imports
),

held as (
    select client_key, company_id, client_id, import_no from stg_partition_imports
    union
    select client_key, company_id, client_id, import_no
    from named
    inner join (select distinct client_key, company_id, client_id from stg_partition_imports)
        as known
        using (company_id, client_id)
    where client_id <> 'unknown'
),

-- A pull stores only what has changed, so all the pulls of a source count as one file.
imports as (
    select
        import_no, layout, is_backfill, pulled_from,
        if(pulled_from is null, import_no, min(import_no) over (partition by pulled_from))
            as file_no
    from stg_imports
),

holders as (
    select distinct file_no, company_id, client_id
    from held
    inner join imports using (import_no)
),

-- Rows without a client do not make a named client's own file a shared one.
shared_files as (
    select
        file_no,
        true as is_shared,
        if(count(distinct company_id) = 1, min(company_id), null) as only_company_id
    from holders
    group by file_no
    having
        count(distinct nullif(client_id, 'unknown')) > 1
        or (count(*) > 1 and bool_and(client_id = 'unknown'))
),

client_layouts as (
    select
        client_key, company_id, client_id, layout,
        -- A file that came late belongs before those that were stored already.
        min(if(is_backfill, 0, import_no)) filter (is_shared) as first_shared_no,
        list(import_no order by import_no) filter (is_shared is null) as sole_imports,
        list(distinct pulled_from) as sources
    from held
    inner join imports using (import_no)
    left join shared_files using (file_no)
    group by all
),

clients as (
    select
        client_key, company_id, client_id,
        list(struct_pack(layout, first_shared_no, sole_imports) order by layout) as layouts,
        list_sort(list_distinct(flatten(list(sources)))) as sources
    from client_layouts
    group by all
),

feeds as (
    select
        company_id, layouts, sources,
        row_number() over (order by company_id, layouts, sources)::integer as feed_no,
        list(struct_pack(client_key, client_id) order by client_key) as clients
    from clients
    group by company_id, layouts, sources
),

feed_layouts as (
    select feed_no, company_id, unnest(layouts, max_depth := 2) as each_layout from feeds
),

members as (
    select feed_no, unnest(sole_imports) as import_no from feed_layouts
    union all
    select feed_no, import_no
    from feed_layouts
    inner join imports using (layout)
    inner join shared_files using (file_no)
    where import_no >= first_shared_no and coalesce(only_company_id = company_id, true)
)

select feed_no, company_id, clients, sources, import_nos
from feeds
inner join (
    select feed_no, list(import_no order by import_no) as import_nos from members
    group by feed_no
) as listed using (feed_no)
order by feed_no
