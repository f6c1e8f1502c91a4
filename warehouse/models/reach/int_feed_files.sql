-- One row per feed and import that is one of its clients' files: those that hold only that client,
-- and a layout's shared ones since the first that held it, so that a quiet client keeps up.
-- model: global, stored
-- key: feed_no, import_no
with layouts as (
    select
        feed_no,
        company_id,
        unnest(layouts, max_depth := 2) as source
    from (select distinct feed_no, company_id, layouts from int_feeds) as feeds
)

select feed_no, unnest(sole_imports) as import_no from layouts
union all
select feed_no, import_no
from layouts
inner join int_shared_files using (layout)
where import_no >= first_shared_no and coalesce(only_company_id = company_id, true)
order by feed_no, import_no
