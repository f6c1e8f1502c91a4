-- One row per row of a stock count. Those of one position and day add up. Each unit is in at most
-- one of unavailable_qty, expired_qty and committed_qty, and in the first that fits.
-- model: global, view
-- key: none
with counted as (
    select
        *,
        local_day(snapshot_date) as counted_on,
        -- Systems write a day such as 1 January 1900 or 31 December 9999 for what never expires.
        if(year(local_day(expiry_date)) between 1971 and 2098, local_day(expiry_date), null)
            as expires_on,
        -- A count is at the end of its day, so no time is left for a lot that expires on it.
        coalesce(expires_on <= counted_on, false) as is_expired,
        current_stock_qty - greatest(reported_available + greatest(committed_qty, 0), 0)
            as not_available,
        case
            when stock_status = 'unavailable' then current_stock_qty
            when reported_available is null or stock_status = 'committed'
                then greatest(unavailable_qty, 0)
            else greatest(unavailable_qty, not_available, 0)
        end as held
    from src_stock_snapshot
)

select
    organization_id,
    variant_id,
    shop_id,
    counted_on as snapshot_date,
    current_stock_qty,
    held as unavailable_qty,
    if(is_expired, greatest(current_stock_qty - held, 0), 0) as expired_qty,
    case
        when stock_status = 'unavailable' or is_expired
            then nullif(greatest(counted.committed_qty - greatest(current_stock_qty, 0), 0), 0)
        when stock_status = 'committed'
            then coalesce(nullif(counted.committed_qty, 0), current_stock_qty - held)
        else counted.committed_qty
    end as committed_qty,
    if(is_expired, null, expires_on) as expiry_date,
    uom,
    on_order_qty,
    target_stock,
    days_of_supply,
    local_day(last_sale_date) as last_sale_date,
    brand_id,
    first_added_at,
    last_added_at,
    columns('^kept_')
from counted
