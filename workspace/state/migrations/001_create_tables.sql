-- A table with `key` and `value` holds a model's JSON in each row. See tables.py.
create table accounts (key text primary key, value text not null);
create table digest_scopes (key text primary key, value text not null);
create table sources (key text primary key, value text not null);
create table sync_states (key text primary key, value text not null);
create table refreshes (key text primary key, value text not null);
create table inbox_files (key text primary key, value text not null);
create table dismissed_files (key text primary key, value text not null);
create table outbox (key text primary key, value text not null);
create table alert_states (key text primary key, value text not null);
create table refresh_last_runs (key text primary key, value text not null);
create table digest_last_runs (key text primary key, value text not null);

create table sign_in_attempts (
    name_hash text primary key,
    last_at real not null,
    attempts integer not null
);

-- Models read the next two. What is tried out on the sample stays apart by `is_sample`.

-- One row per change, order and field. The field is reason, note, owner or snoozed_until, and an
-- empty value clears it.
create table annotations (
    is_sample integer not null,
    change_no integer not null,
    direction text not null default 'outbound',
    company_id text,
    order_id text,
    client_id text,
    noted_field text,
    noted_value text,
    noted_by text,
    noted_at text
);
create index annotations_by_number on annotations (is_sample, change_no);

-- One row per order that was marked as placed, product and shop. `counted_on` is the day of the
-- count that the order was planned from.
create table purchase_orders (
    is_sample integer not null,
    order_no integer not null,
    organization_id text,
    variant_id text,
    shop_id text,
    quantity real,
    expected_date text,
    counted_on text,
    marked_by text,
    marked_at text
);
create index purchase_orders_by_number on purchase_orders (is_sample, order_no);
