-- One row per row of returns that has a stored order: which one. Two clients may use its number,
-- and a file of returns may lack the company, which will do where only one order fits.
-- model: global, view
-- key: arrival
with candidates as (
    select
        returned.arrival,
        orders.order_key,
        home_company(returned.company_id, orders.client_id)
        = home_company(orders.company_id, orders.client_id) as is_same_company,
        returned.company_id = orders.company_id as is_exact,
        orders.client_id = returned.client_id as is_same_client
    from src_returns as returned
    inner join stg_order_keys as orders on returned.order_id = orders.order_id
    where
        (is_same_company or returned.company_id = 'default')
        and (
            coalesce(returned.client_id = orders.client_id, true)
            -- The files of orders may not name clients at all.
            or orders.client_id = 'unknown'
            and returned.client_id not in (select known.client_id from stg_order_keys as known)
        )
)

select
    arrival,
    arg_max(order_key, (is_same_company, is_same_client is true, is_exact)) as order_key
from candidates
group by arrival
having bool_or(is_same_company) or count(*) = 1
