-- One row per row of returns that has a stored order: which one. Two clients may use its number,
-- and a file of returns may lack the company, which will do where only one order fits.
-- A return that could be either client's goes to the only order with its product, or to none.
-- model: global, view
-- key: arrival
with candidates as (
    select
        returned.arrival,
        orders.order_key,
        orders.client_id,
        returned.client_id is null and returned.company_id = 'default'
        and not returned.is_among_orders as names_no_owner,
        (
            select count(*) > 0 from src_order_lines as lines
            where
                lines.company_id = orders.company_id and lines.order_id = orders.order_id
                and lines.variant_id = returned.variant_id
        ) as has_product,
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
),

fitting as (
    select * from candidates
    window of_return as (partition by arrival)
    qualify
        not names_no_owner or count(distinct client_id) over of_return = 1
        or has_product and count(*) filter (has_product) over of_return = 1
)

select
    arrival,
    arg_max(order_key, (is_same_company, is_same_client is true, is_exact)) as order_key
from fitting
group by arrival
having bool_or(is_same_company) or count(*) = 1
