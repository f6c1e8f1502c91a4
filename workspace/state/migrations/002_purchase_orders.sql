-- An order keeps all that stood on it when it was placed. `placed_on` is empty for the orders that
-- an earlier release marked, until etl/store/marked_orders.py has looked at them.
alter table purchase_orders rename column marked_by to placed_by;
alter table purchase_orders rename column marked_at to placed_at;
alter table purchase_orders add column placed_on text;
alter table purchase_orders add column supplier_id text;
alter table purchase_orders add column supplier_name text;
alter table purchase_orders add column supplier_address text;
alter table purchase_orders add column buyer_name text;
alter table purchase_orders add column deliver_to text;
alter table purchase_orders add column product_name text;
alter table purchase_orders add column unit_cost text;
alter table purchase_orders add column currency text;
alter table purchase_orders add column ahead_qty real;

create table purchase_changes (
    is_sample integer not null,
    change_no integer not null,
    order_no integer,
    variant_id text,
    change_kind text,
    total_qty real,
    on_day text,
    changed_by text,
    changed_at text
);
create index purchase_changes_by_number on purchase_changes (is_sample, change_no);

create table draft_edits (
    is_sample integer not null,
    change_no integer not null,
    organization_id text,
    variant_id text,
    edit_kind text,
    edited_qty real,
    lapses_on text,
    was_needed integer,
    edited_by text,
    edited_at text
);
create index draft_edits_by_number on draft_edits (is_sample, change_no);
create index draft_edits_by_product on draft_edits (organization_id, variant_id);
