-- One row per client and product on its lines.
-- model: per partition, stored
-- key: client_id, variant_id
-- needs: src_order_lines or src_receipts
select distinct client_id, variant_id from stg_lines
order by all
