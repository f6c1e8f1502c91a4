-- What to buy from each supplier: a product's need over all shops, raised to its minimum and to
-- whole packs, with the edits of the draft. It takes `--budget`.
select * exclude (typed_qty, skipped_until, early_qty, days_until_due, shop_id) from draft_lines
where order_qty > 0
