-- One row per import that holds several clients, with their company if they have the same.
-- Rows without a client do not make a named client's own file a shared one.
-- model: global, stored
-- key: import_no
select
    import_no,
    layout,
    if(count(distinct company_id) = 1, min(company_id), null) as only_company_id
from int_client_files
group by import_no, layout
having
    count(distinct nullif(client_id, 'unknown')) > 1
    or (count(*) > 1 and bool_and(client_id = 'unknown'))
order by import_no
