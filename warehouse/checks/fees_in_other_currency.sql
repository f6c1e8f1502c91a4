-- warning: Fees are not in a currency of their vendor's orders, so its return on cost is empty
-- needs: src_partner_costs
select partner || ' on ' || cost_date as example
from mart_partner_fees
where is_apart
