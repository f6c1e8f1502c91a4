-- One row per fee. A row without an amount has taken its fee back.
-- model: global, view
-- key: vendor, cost_date
select
    vendor,
    local_day(cost_date) as cost_date,
    amount::decimal(18, 2) as amount,
    upper(currency) as currency
from src_partner_costs
where amount is not null
