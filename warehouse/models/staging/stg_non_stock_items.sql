-- One row per product on a line that the settings say is never shipped.
-- model: per partition, view
-- key: variant_id
select variant_id
from (
    select variant_id from src_order_lines
    union
    select variant_id from src_receipts
) as products
semi join set_non_stock_items on like_escape(item_words(variant_id), pattern, '!')
