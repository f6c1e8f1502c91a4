// The layout of a purchase order. purchase_order.py gives it every word and figure.
#let order = json(bytes(sys.inputs.values))
#let (ink, grey, rule) = (rgb("#1F2328"), rgb("#57606A"), rgb("#D0D7DE"))

#set document(title: order.title)
#set text(font: ("Source Sans Pro", "Noto Sans CJK JP"), size: 10pt, fill: ink, lang: "en")
#set page(paper: "a4", margin: (x: 18mm, top: 18mm, bottom: 22mm), footer: context {
  set text(8pt, fill: grey)
  grid(columns: (1fr, auto), order.title, counter(page).display("1 / 1", both: true))
})
// A long id has no place to break by itself, and would run into the next column.
#show regex("[!-~]{26,}"): it => it.text.clusters().chunks(6).map(array.join).join(sym.zws)

#grid(
  columns: (1fr, auto),
  align: horizon,
  text(22pt, weight: "semibold", order.title),
  if order.has_logo { image("logo.png", height: 14mm) },
)
#if order.stamp != "" { text(13pt, weight: "semibold", fill: rgb("#B42318"), upper(order.stamp)) }

#v(6pt)
#grid(
  columns: order.heading.map(((label, _)) => if label == "Date" { auto } else { 1fr }),
  column-gutter: 7mm,
  row-gutter: 6pt,
  ..order.heading.map(((label, _)) => text(8.5pt, fill: grey, label)),
  ..order.heading.map(((_, words)) => words),
)
#v(12pt)

#let stretches = order.stretches
#if true not in stretches { stretches.at(0) = true }
#table(
  columns: stretches.map(is_wide => if is_wide { 1fr } else { auto }),
  align: (x, _) => if order.is_number.at(x) { right } else { left },
  inset: (x: 5pt, y: 5pt),
  stroke: (_, y) => (bottom: if y == 0 { 0.7pt + grey } else { 0.3pt + rule }),
  table.header(..order.labels.map(label => text(9pt, weight: "semibold", label))),
  ..order.rows.flatten().map(cell => table.cell(breakable: false, text(9pt, cell))),
)
#if order.totals != () {
  align(right, pad(right: 5pt, [Total before tax #h(10pt) *#order.totals.join(" and ")*]))
}

#v(10pt)
#text(9pt, fill: grey)[
  Please confirm this order, and put the number #order.number on the delivery note and the invoice.
]
