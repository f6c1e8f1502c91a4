"""The discount rules of a build, and what a draft of them would match."""

import json
from pathlib import Path

from warehouse import sql, sql_files
from warehouse.gateway import Gateway

Rule = dict[str, str | None]


def saved(gateway: Gateway) -> sql.Relation:
    """The rules as text. A commission has its sign, so that an export is read back as it was."""
    return gateway.query("""
        select rule as code, channel, vendor, subchannel, media_type,
            printf('%g%%', commission_pct::double) as commission_pct
        from stg_rules order by rule_no""")


def partners(gateway: Gateway) -> list[str]:
    """The rules' vendors, and their channels where they have none."""
    found = gateway.query("select distinct partner from stg_rules order by partner")
    return [partner for (partner,) in found.fetchall()]


def preview(gateway: Gateway, draft: list[Rule]) -> sql.Relation:
    """Runs the models themselves on the draft, so the preview cannot differ from the build."""
    models = sql_files.models()
    shape = json.dumps(
        [dict.fromkeys(["code", "channel", "vendor", "subchannel", "media_type"], "varchar")]
    )
    summary = Path(__file__).with_name("rule_preview.sql").read_text(encoding="utf-8")
    return gateway.query(
        f"""with src_discount_rules as (
            select unnest(rule), arrival, null as commission_pct
            from unnest(from_json(getvariable('draft'), '{shape}'))
            with ordinality as listed (rule, arrival)),
        stg_rules as ({models["stg_rules"].text}),
        int_rule_matches as ({models["int_rule_matches"].text})
        from ({summary})""",
        {"draft": json.dumps(draft)},
    )
