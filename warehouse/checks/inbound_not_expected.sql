-- warning: Inbound lines are past their date, and no longer count as incoming stock
-- needs: int_inbound_lines
select distinct
    'product ' || variant_id || ' of order ' || po_id
    || if(standing = 'given_up', ' (over 90 days overdue)', ' (no file says whether it came)')
        as example
from int_placed_stock
where standing = 'given_up' or (standing = 'untold' and days_overdue <= 90)
