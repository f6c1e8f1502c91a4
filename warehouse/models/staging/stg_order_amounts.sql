-- One row per order, amount of the user's own and currency as written. Invoices add up. Without
-- one, the latest import decides whether it is the whole order's, or a sum of lines or receipts.
-- model: per order, view
-- key: company_id, order_id, amount, written_currency
with kept_rows as (
    select company_id, order_id, 1 as source_no, columns('^kept_(_|$)')
    from src_orders
    union all by name
    select company_id, order_id, 2 as source_no, columns('^kept_(_|$)')
    from src_receipts
    union all by name
    select company_id, order_id, 3 as source_no, columns('^kept_(_|$)')
    from src_order_lines
),

-- etl/store/amount_entries.py describes the cells.
listed as (
    select
        company_id,
        order_id,
        source_no,
        substr(stored_as, length('kept__') + 1) as amount,
        unnest(string_split(rtrim(cell, ';'), ';')) as written
    from kept_rows unpivot (cell for stored_as in (columns('^kept_')))
    where stored_as <> 'kept_' and cell <> 'unknown'
),

entries as (
    select
        company_id,
        order_id,
        source_no,
        amount,
        try_cast(split_part(written, '|', 1) as decimal(18, 6)) as entry_value,
        nullif(split_part(written, '|', 2), '') as written_currency,
        split_part(written, '|', 3) as kind,
        split_part(written, '|', 4) as part,
        try_cast(split_part(written, '|', 5) as integer) as import_no
    from listed
),

with_latest as (
    select
        *,
        arg_max(
            struct_pack(kind, source_no, import_no),
            [(kind = 'invoiced')::integer, import_no, source_no]
        ) over (partition by company_id, order_id, amount) as latest
    from entries
    where entry_value is not null
),

counting as (
    select distinct on (company_id, order_id, amount, written_currency, part)
        company_id, order_id, amount, written_currency, entry_value, kind
    from with_latest
    where
        case latest.kind
            when 'invoiced' then kind = 'invoiced'
            when 'whole' then kind = 'whole' and import_no = latest.import_no
            else kind <> 'whole' and source_no = latest.source_no
        end
    order by import_no desc
)

select
    company_id,
    order_id,
    amount,
    written_currency,
    -- Lines that came in separate files show only here whether they repeat the order's amount.
    if(
        bool_and(kind = 'either') and min(entry_value) = max(entry_value),
        min(entry_value),
        sum(entry_value)
    ) as amount_value
from counting
group by company_id, order_id, amount, written_currency
