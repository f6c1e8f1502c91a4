-- One row per placed line that the user's own inbound files do not have: neither under its number,
-- nor as a later line for its product that was ordered within a week.
-- model: global, view
-- key: order_no, variant_id
select * from stg_placed_lines as placed
where not exists (
    select 1 from int_inbound_lines as inbound
    where
        placed.organization_id = inbound.organization_id
        and placed.variant_id = inbound.variant_id
        and (is_number_of(inbound.po_id, order_no) or (
            first_added_at > placed_at
            and coalesce(ordered_on between counted_on and placed_on + 6, ordered_on is null)
        ))
)
