-- One row per import of orders, lines or events: its figures. import_no is its place in the merge.
-- A part sees only the imports that touch it.
-- model: global, view
-- key: import_no
select
    import_no,
    layout,
    pulled_from,
    added_at,
    last_column_no,
    -- A source's answer can be changed, and its latest pull has the one that holds.
    lists_all_open and (
        pulled_from is null or arg_max(lists_all_open, import_no) over (partition by pulled_from)
    ) as lists_all_open,
    is_backfill,
    clients,
    statuses,
    states,
    ends,
    some_orders
from src_imports
