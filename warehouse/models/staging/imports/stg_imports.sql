-- One row per import of orders, lines or events: what etl/store/import_stats.py recorded of it.
-- import_id is its number, and import_no its place in the order of merging.
-- A partition sees only the imports that touch it.
-- model: global, view
-- key: import_no
select
    * exclude (lists_all_open),
    -- A source's answer can be changed, and its latest pull has the one that holds.
    lists_all_open and (
        pulled_from is null or arg_max(lists_all_open, import_no) over (partition by pulled_from)
    ) as lists_all_open
from src_imports
