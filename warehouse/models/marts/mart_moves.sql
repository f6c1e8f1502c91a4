-- One row per move, with the receiving shop's need.
-- model: global, view
-- key: organization_id, variant_id, from_shop_id, to_shop_id
with signals as (
    select
        *,
        greatest(current_stock - unavailable_qty - expired_qty - expiring_qty, 0) as usable_stock
    from stock_signals
)

select
    moves.*,
    receivers.shop_id,
    receivers.product_name,
    receivers.brand_id,
    receivers.category_id,
    receivers.supplier_id,
    receivers.rebalance_score,
    (receivers.rebalance_value * moves.quantity / receivers.transfer_in_qty)::decimal(38, 2)
        as rebalance_value,
    receivers.stockout_date,
    printf(
        'Receiver has %.0f and should hold %.0f; sender has %.0f %s.',
        receivers.usable_stock, receivers.target, senders.usable_stock,
        case senders.status
            when 'aged' then 'that are not selling'
            when 'hub' then 'for the other shops'
            else printf('and needs %.0f', coalesce(senders.target, 0))
        end
    ) as reason,
    receivers.currency
from stock_transfers as moves
inner join signals as receivers
    on
        moves.organization_id = receivers.organization_id
        and moves.variant_id = receivers.variant_id
        and moves.to_shop_id = receivers.shop_id
inner join signals as senders
    on
        moves.organization_id = senders.organization_id
        and moves.variant_id = senders.variant_id
        and moves.from_shop_id = senders.shop_id
