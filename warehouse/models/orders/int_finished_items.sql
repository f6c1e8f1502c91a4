-- The rows of stg_unlisted_items, by partition. So a new list changes only the partitions that it
-- finishes.
-- model: per order, stored
-- key: order_key, line_id
-- needs: stg_unlisted_items
select * from stg_unlisted_items
semi join stg_order_keys using (order_key)
order by order_key, line_id
