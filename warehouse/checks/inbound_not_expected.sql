-- warning: Inbound lines are past their date, and no longer count as incoming stock
-- needs: int_inbound_lines
select distinct
    'product ' || variant_id || ' of order ' || po_id
    || if(source = 'open', ' (over 90 days overdue)', ' (no file says whether it came)')
        as example
from int_placed_stock
where delivery_status = 'long_overdue' or (delivery_status = 'unconfirmed' and days_overdue <= 90)
