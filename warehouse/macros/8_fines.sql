-- Fines and charges.

-- The two parts add up and are rounded once. A percentage of an unknown value is unknown.
create macro fine_for(fined_value, fine_pct, fine_per_order) as
round(
    if(fine_pct > 0, fined_value::decimal(38, 6) * fine_pct * 0.01, 0)
    + coalesce(fine_per_order, 0),
    2
)::decimal(18, 2);

create macro speaks_of_dispute(words) as
regexp_matches(lower(words), '\b(disput|appeal|contest)');

-- Unlike a word such as cancelled, these can only be said of the money.
create macro speaks_of_repayment(words) as
regexp_matches(lower(words), '\b(reversed|waived|repaid|refunded|credited|paid back)\b');

-- Whether a charge's status says that all of it was taken back. A dispute that was cancelled or
-- withdrawn leaves its charge standing.
create macro is_waived(status) as
coalesce(
    if(
        speaks_of_dispute(status),
        regexp_matches(lower(status), '\b(approved|accepted|won)\b'),
        speaks_of_repayment(status)
        or regexp_matches(lower(status), '\b(cancel|void(ed)?\b|withdrawn|storn|annul|anulad)')
    ) and not regexp_matches(
        lower(status),
        '\b(not?|non|never|nicht|be|being)\b|n[''’]t\b|\b(part|teil|parcial)'
        || '|pending|request|await|progress|review|denied|reject|declin|refus|fail|abgelehnt'
    ),
    false
);

-- Goods can also be short dated, and an invoice short paid.
create macro speaks_of_shortage(reason) as
regexp_matches(
    regexp_replace(lower(reason), 'short\W*(dated?|shelf|life|pa(y|id)|notice|lead)', '', 'g'),
    '\bshort|under\W?(ship|deliver|fill)|fill\W?rate|\bin\W?full|(partial|incomplete) (ship|deliv)'
    || '|missing (unit|item|case|carton|goods|qty|quantit)|(unit|item|case|carton)s? missing'
    || '|(qty|quantity|unit|case|carton)s?\W*(varian|discrepan|differen|mismatch)'
    || '|fehlmenge|minder(menge|lieferung)|unterlieferung|manquant|faltante'
);

-- The rows of a table of charges, with what counts of each within its `charged_order`. A list may
-- both mark a charge as reversed and have a row for the reversal, and then neither counts. The two
-- are paired by their number, or else one to one by their amount.
create macro counted_charges(table_name) as table
    with marked as (
        select
            *,
            amount > 0 and is_waived(charge_status) as is_off,
            charge_id is not null and min(amount) over same_number < 0
            and max(amount) over same_number > 0 as is_paired
        from query_table(table_name)
        window same_number as (partition by charged_order, charge_id)
    )

    select
        *,
        case
            when amount >= 0 then if(is_off, 0, amount)
            when is_paired
                then if(bool_or(is_off) over (partition by charged_order, charge_id), 0, amount)
            when
                row_number() over (partition by charged_order, is_paired, amount)
                <= sum(is_off::integer) over (partition by charged_order, is_paired, abs(amount))
                then 0
            else amount
        end as counted
    from marked;
