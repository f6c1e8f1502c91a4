-- warning: Incoming stock is for a product or shop that no stock count has, so it is in no figure
-- needs: src_incoming_stock or int_inbound_lines
select 'product ' || variant_id || ' in shop ' || shop_id as example
from int_announced_stock as incoming
where
    quantity > 0
    and not exists (
        select 1 from int_stock_now as stock
        where
            stock.organization_id = incoming.organization_id
            and stock.variant_id = incoming.variant_id
            and incoming.shop_id in (stock.shop_id, 'default')
    )
    -- Inbound orders are also added for clients whose stock nobody plans here.
    and (source = 'list' or (source = 'open' and exists (
        select 1 from int_stock_days as counts
        where
            counts.organization_id in (incoming.organization_id, 'default')
            or incoming.organization_id = 'default'
    )))
