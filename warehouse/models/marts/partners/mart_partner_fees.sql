-- One row per fee, with the partner and currency that it counts under. A fee without a currency has
-- that of its partner's orders, if they have only one.
-- model: global, stored
-- key: vendor, cost_date
-- needs: src_partner_costs
with partners as (
    select partner, if_all_alike(channel) as channel from stg_rules
    group by partner
),

used as (
    select distinct partner, currency
    from mart_order_channels
    inner join int_order_verdicts using (order_key)
    where outcome <> 'cancelled'
),

currencies as (
    select
        partner,
        list(currency order by currency) as order_currencies,
        if_all_alike(currency) as only_currency
    from used
    group by partner
),

named as (
    select
        stg_partner_costs.*,
        channel,
        partners.partner is not null as has_rule,
        coalesce(
            partners.partner, first(vendor) over (partition by lower(vendor) order by cost_date)
        ) as partner
    from stg_partner_costs
    left join partners on lower(vendor) = lower(partners.partner)
),

placed as (
    select
        named.*,
        order_currencies,
        if(order_currencies is null, currency_of_all, only_currency) as usual_currency,
        if(fits_currency(currency, usual_currency), usual_currency, currency) as fee_currency
    from named
    left join currencies using (partner)
    cross join (select if_all_alike(currency) as currency_of_all from used) as all_orders
)

select
    * exclude (order_currencies, usual_currency),
    -- No revenue of the partner is in its currency, so it cannot be set against any.
    order_currencies is not null and list_position(order_currencies, fee_currency) is null
        as is_apart
from placed
order by vendor, cost_date
