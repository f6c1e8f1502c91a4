-- One row per code and rule that fits it, and whether that rule wins the code.
-- Trying every wildcard on every code would take codes times rules. A wildcard can fit only a code
-- that holds each of its pieces of plain text, so it is tried on those that hold its rarest piece.
-- model: per partition, stored
-- key: code, rule_no
-- needs: src_discount_rules
with codes as (
    select distinct code from int_order_codes
),

wildcards as (
    select
        rule_no,
        rule,
        length(replace(rule, '*', '')) as strength,
        like_pattern(rule) as pattern
    from stg_rules
    where match_type = 'wildcard'
),

-- With both ends marked, the first piece is found only at a code's start and the last at its end.
pieces as (
    select
        rule_no,
        unnest(string_split(chr(2) || rule || chr(3), '*')) as piece
    from wildcards
),

piece_sizes as (
    select distinct length(piece) as size from pieces
    where piece <> ''
),

stretches as (
    select
        code,
        substr(chr(2) || code || chr(3), unnest(range(1, length(code) - size + 4)), size) as piece
    from codes
    cross join piece_sizes
),

holders as materialized (
    select code, piece
    from stretches
    semi join pieces using (piece)
),

holder_counts as (
    select piece, count(*) as holding_codes from holders
    group by piece
),

rarest_pieces as (
    select
        rule_no,
        arg_min(piece, coalesce(holding_codes, 0)) as piece
    from pieces
    left join holder_counts using (piece)
    where piece <> ''
    group by rule_no
),

candidates as materialized (
    select distinct
        code,
        rule_no
    from holders
    inner join rarest_pieces using (piece)
),

matches as (
    select
        code,
        rule_no,
        strength
    from candidates
    inner join wildcards using (rule_no)
    where like_escape(code, pattern, '!')
    union all
    select
        code,
        rule_no,
        length(code) + 1 as strength
    from codes
    inner join stg_rules on code = rule and match_type = 'direct'
)

select
    code,
    rule_no,
    row_number() over (partition by code order by strength desc, rule_no desc) = 1 as is_winner
from matches
