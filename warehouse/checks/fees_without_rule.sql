-- warning: Fees name a vendor that no discount rule has, so they stand against no revenue
-- needs: src_partner_costs
select partner as example
from mart_partner_fees
where not has_rule
