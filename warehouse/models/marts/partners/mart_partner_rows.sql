-- One row per order that is not cancelled, and one per fee, which is dated by its own day.
-- model: global, view
-- key: none
select * from mart_partner_orders
union all by name
select
    partner as vendor,
    channel,
    fee_currency as currency,
    cost_date as ordered_on,
    amount as fee
from mart_partner_fees
