-- One row per client with charges: the currency of its orders and charges, if they name only one.
-- model: global, stored
-- key: charging_client
-- needs: src_charges
with named as (
    select client_id as charging_client, currency from int_order_verdicts
    union distinct
    select charging_client, currency from stg_charges
)

select
    charging_client,
    if(count(currency) = 1, min(currency), null) as only_currency
from named
semi join stg_charges using (charging_client)
group by charging_client
