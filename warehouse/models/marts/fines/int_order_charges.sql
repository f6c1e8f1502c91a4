-- One row per order number and currency that was charged, with all its charges less reversals.
-- model: global, stored
-- key: company_id, order_id, charging_client, currency
-- needs: src_charges
with charges as (
    select
        stg_charges.* exclude (currency),
        coalesce(orders.currency, only_currency) as order_currency,
        coalesce(
            stg_charges.currency is null or stg_charges.currency = order_currency
            or is_sign_of(stg_charges.currency, order_currency)
            or is_sign_of(order_currency, stg_charges.currency),
            false
        ) as is_in_order_currency,
        if(is_in_order_currency, order_currency, stg_charges.currency) as charge_currency
    from stg_charges
    inner join int_charge_currencies using (charging_client)
    left join int_order_verdicts as orders using (order_key)
)

select
    order_key,
    company_id,
    order_id,
    charging_client,
    charge_currency as currency,
    order_key is not null and is_in_order_currency as is_comparable,
    net_charge(amount, charge_status)::decimal(18, 2) as charged,
    string_agg(distinct charge_id, ', ' order by charge_id) as charge_id,
    coalesce(max(charge_date) filter (amount > 0), max(charge_date)) as charge_date,
    string_agg(distinct charge_reason, ', ' order by charge_reason) as charge_reason
from charges
group by all
