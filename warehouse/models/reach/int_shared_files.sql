-- One row per import that holds several clients, with their company if they have the same.
-- Rows without a client do not make a named client's own file a shared one. A pull stores only what
-- has changed, and speaks for all the clients of its source.
-- model: global, stored
-- key: import_no
with files as (
    select
        import_no,
        layout,
        if(pulled_from is null, import_no, min(import_no) over (partition by pulled_from))
            as first_no
    from stg_files
),

holders as (
    select distinct first_no, company_id, client_id
    from int_client_files
    inner join files using (import_no)
),

shared as (
    select
        first_no,
        if(count(distinct company_id) = 1, min(company_id), null) as only_company_id
    from holders
    group by first_no
    having
        count(distinct nullif(client_id, 'unknown')) > 1
        or (count(*) > 1 and bool_and(client_id = 'unknown'))
)

select import_no, layout, only_company_id
from files
inner join shared using (first_no)
order by import_no
