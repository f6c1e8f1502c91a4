-- Places that hold stock and have no sale on record, while other shops are to order the same
-- products.
with unsold as (
    select segment, organization_id, shop_id
    from selected
    group by all
    having count(days_since_sale) + count(daily_demand) = 0 and not bool_or(is_hub)
),

wanted as (
    select segment, organization_id, variant_id, sum(restock_qty) as units
    from selected
    where restock_qty > 0
    group by all
)

select
    segment,
    organization_id,
    shop_id,
    sum(least(floor(usable_stock), units))::bigint as transfer_qty
from selected
inner join unsold using (segment, organization_id, shop_id)
inner join wanted using (segment, organization_id, variant_id)
where usable_stock >= 1
group by segment, organization_id, shop_id
