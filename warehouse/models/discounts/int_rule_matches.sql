-- One row per code and rule that fits it, and whether that rule wins the code.
-- Trying every wildcard on every code would take codes times rules. A wildcard can fit only a code
-- that holds its longest piece of plain text, and that can be looked up.
with codes as (
    select distinct code from int_order_codes
),

wildcards as (
    select
        rule_no,
        length(replace(rule, '*', '')) as strength,
        like_pattern(rule) as pattern,
        arg_max(part, length(part)) as piece
    from (
        select rule_no, rule, unnest(string_split(rule, '*')) as part
        from int_rules
        where match_type = 'wildcard'
    ) as parts
    group by all
),

piece_sizes as (
    select distinct length(piece) as size from wildcards
),

stretches as (
    select
        code,
        substr(code, unnest(range(1, length(code) - size + 2)), size) as piece
    from codes
    cross join piece_sizes
),

candidates as materialized (
    select distinct
        code,
        rule_no
    from stretches
    inner join wildcards using (piece)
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
    inner join int_rules on code = rule and match_type = 'direct'
)

select
    code,
    rule_no,
    row_number() over (partition by code order by strength desc, rule_no desc) = 1 as is_winner
from matches
