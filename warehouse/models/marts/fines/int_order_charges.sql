-- One row per order number and currency that was charged, with all its charges less reversals.
-- model: global, stored
-- key: company_id, order_id, charging_client, currency
-- needs: src_charges
with charges as (  -- noqa: ST03
    select
        stg_charges.* exclude (currency),
        list_filter(
            named_currencies, lambda named: fits_currency(stg_charges.currency, named)
        ) as fitting,
        coalesce(
            orders.currency, only_currency,
            if(order_key is null and len(fitting) = 1, fitting[1], null)
        ) as order_currency,
        fits_currency(stg_charges.currency, order_currency) as is_in_order_currency,
        if(is_in_order_currency, order_currency, stg_charges.currency) as charge_currency,
        [stg_charges.company_id, stg_charges.order_id, charging_client, charge_currency]
            as charged_order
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
    sum(counted)::decimal(18, 2) as charged,
    bool_or(counted > 0 and speaks_of_shortage(charge_reason)) as is_for_shortage,
    string_agg(distinct charge_id, ', ' order by charge_id) as charge_id,
    coalesce(max(charge_date) filter (amount > 0), max(charge_date)) as charge_date,
    string_agg(distinct charge_reason, ', ' order by charge_reason) as charge_reason
from counted_charges('charges')
group by all
