-- One row per client with charges: the currencies that its orders and charges name, and the only
-- one if there is no other. For a client without orders, all orders stand in.
-- model: global, stored
-- key: charging_client
-- needs: src_charges
with used as (
    select distinct client_id, currency from int_order_verdicts
),

of_charges as (
    select distinct charging_client, currency from stg_charges
),

of_orders as (
    select charging_client, used.currency
    from (select distinct charging_client from of_charges) as clients
    cross join used
    qualify
        client_id = charging_client
        or not bool_or(client_id = charging_client) over (partition by charging_client)
),

named as (
    select * from of_orders
    union distinct
    select * from of_charges
    anti join of_orders
        on
            of_charges.charging_client = of_orders.charging_client
            and fits_currency(of_charges.currency, of_orders.currency)
)

select
    charging_client,
    list(currency order by currency) filter (currency is not null) as named_currencies,
    if(count(currency) = 1, min(currency), null) as only_currency
from named
group by charging_client
