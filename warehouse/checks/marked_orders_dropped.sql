-- warning: A newer list of incoming stock lacks what was marked as ordered, so that counts no more
-- needs: src_stock_snapshot
select distinct 'product ' || variant_id || ' of marked order ' || order_no as example
from marked_orders
inner join int_stock_now using (organization_id, variant_id, shop_id)
anti join stg_incoming using (organization_id, variant_id)
where
    expected_date > plan_day and marked_at < (
        select max(listed_at) from stg_incoming as lists
        where lists.organization_id = marked_orders.organization_id
    )
