-- One row per row of charges, with its order if exactly one fits best. A file of charges may lack
-- the company. Its client is not called client_id, so that limited users see no row.
-- model: global, stored
-- key: charge_key
-- needs: src_charges
with candidates as (
    select
        charges.arrival,
        orders.order_key,
        home_company(charges.company_id, orders.client_id)
        = home_company(orders.company_id, orders.client_id) as is_same_company
    from src_charges as charges
    inner join stg_order_keys as orders on charges.order_id = orders.order_id
    where
        orders.is_in_orders and (is_same_company or charges.company_id = 'default')
        and (
            coalesce(charges.client_id, orders.client_id) = orders.client_id
            or orders.client_id = 'unknown'
            and charges.client_id not in (select known.client_id from stg_order_keys as known)
        )
    qualify
        rank() over (
            partition by charges.arrival
            order by is_same_company desc, charges.company_id = orders.company_id desc
        ) = 1
),

found as (
    select arrival, min(order_key) as order_key from candidates
    group by arrival
    having count(*) = 1
)

select
    row_number() over (order by arrival) as charge_key,
    order_key,
    coalesce(orders.company_id, charges.company_id) as company_id,
    charges.order_id,
    coalesce(orders.client_id, charges.client_id, 'unknown') as charging_client,
    charge_id,
    local_day(charge_date) as charge_date,
    amount,
    charge_reason,
    charge_status,
    upper(currency) as currency
from src_charges as charges
left join found using (arrival)
left join stg_order_keys as orders using (order_key)
