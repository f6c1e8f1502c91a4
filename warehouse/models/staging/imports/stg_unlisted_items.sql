-- One row per order, or numbered line, that a complete list of open orders no longer holds.
-- An order that has vanished from its source is one too, until somebody says what became of it.
-- listed_until is how far the last list that held it reached.
-- model: global, stored
-- key: order_key, line_id
-- needs: src_listed_items or src_vanished_orders
with lists as (
    select
        feed_no,
        import_id,
        import_no,
        layout,
        pulled_from,
        lists_all_open,
        -- A list without times shows how things stood when it was added.
        coalesce(watermark, date_trunc('day', added_at)) as listed_at
    from stg_feed_imports
    inner join stg_imports using (import_no)
    left join stg_import_watermarks using (feed_no, import_no)
    where layout in (
        select layout from stg_imports
        where lists_all_open
    )
),

listed as materialized (
    select
        lists.*,
        order_key,
        line_id,
        client_key,
        stg_order_keys.client_id,
        coalesce(site_id, 'unknown') as site_id
    from src_listed_items
    inner join stg_order_keys using (company_id, order_id)
    inner join (select company_id, order_id, site_id from src_orders) as sites
        using (company_id, order_id)
    inner join stg_feed_clients using (client_key)
    inner join lists using (feed_no, import_id)
),

last_listings as (
    select
        order_key, line_id, client_key, client_id, site_id, layout,
        max((listed_at, import_no)) as last_list,
        max(listed_at) as listed_until,
        max(import_no) as last_import_no,
        arg_max_null(pulled_from, import_no) as last_source
    from listed
    group by all
),

-- A list speaks only for the clients and the sites that it holds.
list_clients as (
    select distinct client_key, layout, import_no, listed_at from listed
    where lists_all_open
),

list_sites as (
    select distinct import_no, site_id from listed
    where lists_all_open
),

complete_lists as (
    select
        client_key, site_id, layout,
        max((listed_at, import_no)) as last_complete_list
    from list_clients
    inner join list_sites using (import_no)
    group by all
),

-- A source's latest pull says how things stand for all its clients and sites.
complete_pulls as (
    select pulled_from as last_source, max(import_no) as last_complete_no from stg_imports
    where lists_all_open
    group by pulled_from
),

items as (
    select
        *,
        coalesce(last_complete_no > last_import_no, last_complete_list > last_list, false)
            as is_finished
    from last_listings
    left join complete_pulls using (last_source)
    left join complete_lists using (client_key, site_id, layout)
),

-- It is not known that these were ever overdue.
vanished as (
    select
        order_key,
        null as line_id,
        client_id,
        true as is_finished,
        '-infinity'::timestamptz as listed_until
    from src_vanished_orders
    inner join stg_order_keys using (company_id, order_id)
    anti join items using (order_key)
),

-- An order that has moved from one kind of list to another is finished when it is on neither.
by_item as (
    select
        order_key, line_id, client_id,
        bool_and(is_finished) as is_finished,
        max(listed_until) as listed_until
    from items
    group by all
    union all
    from vanished
)

select
    order_key,
    line_id,
    client_id,
    listed_until,
    bool_and(is_finished) over (partition by order_key) as is_order_finished
from by_item
qualify is_finished
order by order_key, line_id
