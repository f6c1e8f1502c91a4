-- One row per order that missed under terms with a fine, or was charged. Charges without a stored
-- order, or in another currency than their order's, have rows of their own.
-- model: global, view
-- key: company_id, order_id, client_id, currency
with evidence as not materialized (
    select
        order_key, company_id, order_id, orders.client_id, client_name, orders.outcome,
        orders.promise_basis, due_date, promised_date, ship_date, promised_delivery_date,
        delivered_date, days_late, is_in_full, units_ordered, units, has_missed, miss_reason,
        is_excused, order_value, currency,
        if(counts_for_fill, units_short, null) as units_short
    from mart_service as orders
    inner join mart_order_dimensions using (order_key)
    left join mart_miss_reasons using (order_key)
),

comparable as (
    select * from int_order_charges
    where is_comparable
),

of_orders as (
    select
        evidence.* exclude (currency),
        coalesce(charges.currency, evidence.currency, only_currency) as currency,
        grace_days, fine_pct, fine_per_order, charged, charge_id, charge_date, charge_reason,
        if(has_missed, fined_value, null)::decimal(18, 2) as missed_value,
        case
            when fines.order_key is null then 'no_fine_set'
            when is_excused then 'excused'
            when has_missed then if(fine is null, 'no_value', 'missed')
            when outcome = 'on_time' and is_for_shortage and is_in_full is null then 'no_units'
            when outcome = 'on_time' then 'no_miss'
            else 'not_judged'
        end as fine_basis,
        case
            when fine_basis = 'missed' then fine
            when fine_basis in ('excused', 'no_miss') then 0
        end as expected_fine
    from evidence
    left join int_order_fines as fines using (order_key)
    left join comparable as charges using (order_key)
    left join int_charge_currencies as currencies on client_id = currencies.charging_client
    where charges.order_key is not null or (fines.order_key is not null and has_missed)
),

all_rows as (
    select * from of_orders
    union all by name
    select
        evidence.* exclude (order_value, currency),
        charges.currency, charged, charge_id, charge_date, charge_reason,
        'other_currency' as fine_basis
    from int_order_charges as charges
    inner join evidence using (order_key)
    where not is_comparable
    union all by name
    select
        * exclude (charging_client, is_comparable, is_for_shortage),
        charging_client as client_id,
        charging_client as client_name,
        'no_order' as fine_basis
    from int_order_charges
    where order_key is null
)

select
    *,
    order_key is not null as has_order,
    coalesce(due_date, charge_date) as listed_on,
    case
        when charged > expected_fine then charged - expected_fine
        when expected_fine is not null then 0
    end as to_dispute
from all_rows
