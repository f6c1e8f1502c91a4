"""Gives the spellings of a unit of measure one name, so that `CS` and `Cases` are the same."""

from etl import column_aliases

SINGLE = "unit"
# They are written as the aliases in exact.toml are.
SPELLINGS = {
    SINGLE: """each, eaches, ea, eac, piece, pieces, pc, pcs, pce, unit, units, un, u, single,
        singles, item, items, no, nos, nr, st, stk, stück, stuk, stuks, unité, unités, unidad,
        unidades, unidade, ud, uds, und, pz, pza, pieza, pezzo, pezzi,
        szt, шт, adet, 个, 個, 件, 개""",
    "case": "case, cases, cs, cse, cas, ca, caja, cajas, caisse, caixa, cx, 箱, ケース",
    "carton": "carton, cartons, ctn, ctns, ct, car, karton, kar",
    "box": "box, boxes, bx",
    "pack": "pack, packs, pk, pck, pac, pak, pkg, package, packages",
    "pallet": "pallet, pallets, pal, plt, pl, palette",
    "kg": "kg, kgs, kgm, kilo, kilos, kilogram, kilograms, кг",
    "g": "g, gr, gram, grams",
    "lb": "lb, lbs, pound, pounds",
    "litre": "l, lt, ltr, litre, litres, liter, liters",
    "metre": "m, mtr, metre, metres, meter, meters",
}
# The units of which a column such as `Units per case` can speak.
CASES = ("case", "carton", "box", "pack")


def name_of(spelling: str) -> str:
    known = (
        name for name, alias in SPELLINGS.items() if column_aliases.fits_alias(spelling, alias)
    )
    return next(known, spelling.lower())
