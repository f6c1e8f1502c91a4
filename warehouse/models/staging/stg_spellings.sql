-- One row per state or status as it is spelled, with the import that first had it as a state.
-- model: global, stored
-- key: spelling
-- needs: src_order_keys
with uses as (
    select
        spelling,
        import_no,
        sum(events)::bigint as events
    from stg_partition_spellings
    group by all
    union all by name
    select distinct unnest(list_concat(statuses, states)) as spelling from src_imports
)

select
    spelling,
    min(import_no) as first_import,
    arg_min(events, import_no) as events_in_first_import
from uses
where spelling is not null
group by spelling
order by spelling
