// The layout of a review. pdf.py gives it every word and figure.
#let review = json(bytes(sys.inputs.values))
#let (main, bad) = (rgb(review.colours.main), rgb(review.colours.bad))
#let (ink, grey, rule, tint) = (rgb("#1F2328"), rgb("#57606A"), rgb("#D0D7DE"), rgb("#F4F7FA"))

#set document(title: review.heading, author: review.sender)
#set text(font: ("Source Sans Pro", "Noto Sans CJK JP"), size: 10pt, fill: ink, lang: "en")
#set page(paper: "a4", margin: (x: 18mm, top: 18mm, bottom: 22mm), footer: context {
  set text(8pt, fill: grey)
  grid(
    columns: (1fr, auto),
    column-gutter: 8mm,
    review.heading,
    counter(page).display("1 / 1", both: true),
  )
})
#show heading.where(level: 1): set text(22pt, weight: "semibold")
#show heading.where(level: 2): set text(13pt, weight: "semibold")
#show heading.where(level: 2): set block(above: 20pt, below: 9pt)
// A long id or word has no place to break by itself, and would run into the next column.
#show regex("[!-~]{22,}"): it => it.text.clusters().chunks(6).map(array.join).join(sym.zws)

#let note(words) = if words != "" { block(above: 6pt, text(8.5pt, fill: grey, words)) }

#let listing(given, size: 9pt, widths: none) = {
  set text(size)
  table(
    columns: if widths == none { (1fr,) + (auto,) * (given.labels.len() - 1) } else { widths },
    align: (x, _) => if given.is_number.at(x) { right } else { left },
    inset: (x: 4pt, y: 3.8pt),
    stroke: (_, y) => (bottom: if y == 0 { 0.7pt + grey } else { 0.3pt + rule }),
    table.header(..given.labels.map(label => text(weight: "semibold", label))),
    ..given.rows.flatten().map(cell => table.cell(breakable: false, cell)),
  )
  note(given.note)
}

#let spread_out(given) = listing(given, widths: (2fr,) + (1fr,) * (given.labels.len() - 1))

#let long_list(given) = if given != none [
  == #given.title
  #listing(given, size: 8pt, widths: given.widths.map(share => share * 1fr))
]

#let card(given) = {
  set par(spacing: 9pt, leading: 4.5pt)
  par(text(weight: "semibold", given.title))
  par({
    text(24pt, weight: "semibold", given.value)
    if given.change != none { h(6pt) + text(fill: grey, given.change.replace("-", "−")) }
  })
  let lines = given.notes.map(line => text(fill: grey, line))
  if given.shortfall != none { lines.insert(0, text(fill: bad, weight: "semibold", given.shortfall)) }
  if given.caution != none { lines.push(text(fill: grey, given.caution)) }
  par(text(9pt, lines.join(linebreak())))
}

#let trend(given) = layout(room => {
  let (indent, height) = (26pt, 52mm)
  let slot = (room.width - indent) / given.months.len()
  let (low, high) = (given.ticks.first(), given.ticks.last())
  let x(month) = indent + (month + 0.5) * slot
  let y(value) = height * (high - value) / (high - low)
  let label(across, down, words, width: slot) = place(
    dx: across - width / 2,
    dy: down,
    box(width: width, align(center, words)),
  )
  let pen(series) = if series.is_target {
    (paint: rgb(series.colour), thickness: 0.8pt, dash: "dashed")
  } else { 1.6pt + rgb(series.colour) }

  set text(8pt, fill: grey)
  v(6pt)
  block(height: height + 26pt, width: 100%, {
    for tick in given.ticks {
      place(line(start: (indent, y(tick)), end: (room.width, y(tick)), stroke: 0.3pt + rule))
      label(10pt, y(tick) - 2.5pt, str(tick) + "%", width: 24pt)
    }
    for (month, name) in given.months.enumerate() { label(x(month), height + 8pt, name) }
    // The first series is drawn last, so that it lies on top.
    for series in given.series.rev() {
      for (a, b) in series.points.windows(2).filter(((a, b)) => b.at(0) == a.at(0) + 1) {
        let (start, end) = ((x(a.at(0)), y(a.at(1))), (x(b.at(0)), y(b.at(1))))
        place(line(start: start, end: end, stroke: pen(series)))
      }
      for (month, value, _, is_open) in series.points {
        let colour = rgb(series.colour)
        place(dx: x(month) - 2pt, dy: y(value) - 2pt, if not series.is_target {
          circle(radius: 2pt, stroke: 1pt + colour, fill: if is_open { white } else { colour })
        } else { line(start: (-4pt, 2pt), length: 12pt, stroke: pen(series)) })
      }
    }
    let leading = given.series.first()
    for (month, _, words, _) in leading.points {
      label(x(month), height + 19pt, text(fill: rgb(leading.colour), weight: "semibold", words))
    }
  })
  for series in given.series {
    box(baseline: -2.5pt, line(length: 14pt, stroke: pen(series))) + h(3pt) + series.name + h(12pt)
  }
  if given.series.first().points.any(point => point.last()) [A hollow point may still change.]
})

#let bridge(bars) = {
  // The steps are a few points, and would not show on a scale from zero.
  let (gross, net) = (bars.first().value, bars.last().value)
  let low = calc.max(gross - (net - gross), 0)
  let share(value) = 100% * (calc.max(value, low) - low) / (net - low)
  set text(9pt)
  grid(
    columns: (2fr, 4fr, auto),
    gutter: 6pt,
    align: (left + horizon, left + horizon, right + horizon),
    ..bars
      .map(bar => {
        let width = share(bar.start + bar.value) - share(bar.start)
        let drawn = rect(width: width, height: 10pt, fill: rgb(bar.colour))
        (bar.name, block(width: 100%, stack(dir: ltr, share(bar.start), drawn)), bar.text)
      })
      .flatten(),
  )
  if low > 0 { note("The bars begin at " + str(calc.round(low, digits: 1)) + "%.") }
}

#grid(
  columns: (1fr, auto),
  column-gutter: 10mm,
  {
    heading(level: 1, review.title)
    if review.name != "" { par(spacing: 9pt, text(15pt, review.name)) }
    if review.on_behalf_of != "" { par(spacing: 9pt, "Orders for " + review.on_behalf_of) }
    par(spacing: 9pt, text(fill: grey, review.period))
    if review.is_sample { par(text(fill: bad, weight: "semibold")[Sample data: these figures are made up.]) }
  },
  if review.has_logo or review.sender != "" {
    box(width: 55mm, align(right, {
      if review.has_logo {
        let logo = image.with("logo.png", alt: "Logo")
        context block(if measure(logo(height: 14mm)).width > 55mm { logo(width: 55mm) } else {
          logo(height: 14mm)
        })
      }
      text(weight: "semibold", review.sender)
    }))
  },
)
#line(length: 100%, stroke: 1.2pt + main)

#par(text(12.5pt, for (words, is_strong) in review.verdict {
  if is_strong { strong(words) } else { words }
}))
#if review.contract != none { listing(review.contract) }
#if review.cards != () {
  grid(
    columns: (1fr,) * calc.max(review.cards.len(), 2),
    gutter: 8pt,
    ..review.cards.map(given => grid.cell(fill: tint, inset: 10pt, card(given))),
  )
}
#note(review.remarks)

#if review.comment != "" [
  == Comment
  #block(stroke: (left: 2pt + main), inset: (left: 10pt, y: 3pt), review.comment)
]
#if review.trend != none [
  == Month by month
  #block(breakable: false, trend(review.trend))
  #if review.contract != none { note("These rates are gross, so they include excused misses.") }
]
#if review.bridge != none [
  == From gross to net
  #block(breakable: false, bridge(review.bridge))
]
#if review.reasons != none [
  == Why orders missed
  #block(breakable: false, spread_out(review.reasons))
]
#for given in (review.volume, review.times, review.transit).filter(given => given != none) [
  == #given.title
  #block(breakable: false, spread_out(given))
]
#long_list(review.overdue)
#long_list(review.short_products)
#if review.breakdowns != () [
  == Where the misses are
  #grid(
    columns: (1fr, 1fr),
    column-gutter: 8mm,
    row-gutter: 12pt,
    ..review.breakdowns.map(given => grid.cell(breakable: false, listing(given))),
  )
]
#long_list(review.missed)
== Terms and definitions
// In one piece, so that no last line has a page to itself. Many clients' terms may need more than one.
#block(breakable: review.definitions.len() > 20, {
  set text(9pt)
  grid(
    columns: (auto, 1fr),
    column-gutter: 12pt,
    row-gutter: 8pt,
    ..review.definitions.map(((term, meaning)) => (strong(term), meaning)).flatten(),
  )
})
