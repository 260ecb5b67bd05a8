export const TABLE_STYLES = `
.filters { margin-bottom: .75rem }
.filters input { flex: 1 1 16rem; min-width: 0 }
table { width: 100%; border-collapse: collapse; table-layout: fixed; font-size: .9rem }
th, td { padding: .55rem .6rem; text-align: left; vertical-align: top }
th:first-child, td:first-child { padding-left: 1.25rem }
th:last-child, td:last-child { padding-right: 1.25rem }
th { background: var(--wash); color: var(--muted); font-size: .82rem; font-weight: 600; white-space: nowrap }
th button:hover, th[aria-sort] { color: var(--ink) }
th[aria-sort="ascending"] button::after { content: " ↑" }
th[aria-sort="descending"] button::after { content: " ↓" }
td { border-top: 1px solid var(--line) }
.figure { width: 5.4rem; text-align: right; font-variant-numeric: tabular-nums }
.label { width: 8.4rem }
.prose { width: 26% }
.clamped { display: -webkit-box; overflow: hidden; -webkit-box-orient: vertical; -webkit-line-clamp: 3 }
.opener { position: relative; display: block; width: 100%; padding-left: 1.1rem; user-select: text }
.opener::before {
  content: ""; position: absolute; top: .45rem; left: 0; width: .4rem; height: .4rem;
  border: solid var(--muted); border-width: 0 1.5px 1.5px 0; rotate: -45deg;
}
.opener[aria-expanded="true"]::before { rotate: 45deg }
.opener:hover { color: var(--link) }
.opener > bdi { font-weight: 550 }
tr:has([aria-expanded="true"]), .details { background: var(--wash) }
.details > td { padding: .25rem 1.25rem 1rem 2.35rem; border: 0 }
.facts { display: grid; grid-template-columns: 7.5rem minmax(0, 1fr); gap: .4rem 1rem }
.facts dt { color: var(--muted) }
.steps li { position: relative; padding: 0 0 .3rem 1.1rem }
.steps li::before, .steps li:not(:last-child)::after { content: ""; position: absolute; background: var(--tone, var(--muted)) }
.steps .muted { margin-left: .35rem }
.steps li::before { top: .4rem; left: 0; width: 8px; height: 8px; border-radius: 50% }
.steps li:not(:last-child)::after { top: 1rem; bottom: -.3rem; left: 3.5px; width: 1px; opacity: .5 }
.faulty-link { margin-bottom: .25rem }
.faulty-link code { font: .95em ui-monospace, Menlo, Consolas, monospace }
.faulty-link q { color: var(--ink) }
.caption { margin: 0 0 .6rem; color: var(--ink) }
.card > .facts { grid-template-columns: 9rem minmax(0, 1fr) }
.pager { padding: .6rem 1.25rem; border-top: 1px solid var(--line); font-size: .85rem }
.details .pager { justify-content: start; padding: .4rem 0 0; border: 0 }

@media print { .clamped { display: block } }
@media screen and (max-width: 760px) {
  table, tbody { display: block }
  tr { display: flex; flex-wrap: wrap; align-items: baseline; gap: .2rem .9rem; padding: .6rem .9rem }
  thead { display: block; background: var(--wash) }
  tbody tr:not(.details) { padding-left: 2rem; border-top: 1px solid var(--line) }
  tr > :is(th, td):nth-child(n) { width: auto; padding: 0; border: 0 }
  tr > td:is(:first-child, .prose, .wide):nth-child(n) { flex: 1 0 100% }
  td:empty { display: none }
  td.figure::before { content: attr(data-name) " "; color: var(--muted) }
  td.wide::before { content: attr(data-name); color: var(--muted); font-size: .82rem }
  .opener { margin-left: -1.1rem }
  .details { padding-left: 2rem }
  .facts, .card > .facts { grid-template-columns: minmax(0, 1fr); gap: 0 }
  .facts dd { margin-bottom: .5rem }
  .pager { padding-inline: .9rem }
}
`;
