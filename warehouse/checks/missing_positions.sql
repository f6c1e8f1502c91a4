-- warning: The latest count of a shop lacks products that an earlier one had
-- needs: src_stock_snapshot
select
    'product ' || variant_id || ' in shop ' || shop_id
    || case basis
        when 'at_zero' then ' (taken to be at zero)'
        when 'carried' then ' (keeps its count of ' || snapshot_date || ')'
        else ' (not counted for over 90 days, and on no list)'
    end as example
from int_latest_stock
where basis in ('at_zero', 'carried') or (basis = 'dropped' and current_stock > 0)
union all
select
    'all of shop ' || shop_id || ' (last counted on ' || snapshot_date || ', and on no list)'
        as example
from int_shop_counts
where next_count is null and not is_recent
