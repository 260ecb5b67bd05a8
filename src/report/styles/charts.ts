export const CHART_STYLES = `
.charts { display: grid; grid-template-columns: minmax(0, 3fr) minmax(0, 2fr); gap: 1rem }
.chart > h3 + * { margin-bottom: .75rem }
.chart > h3 + .bar { margin-top: .45rem }
.bar { display: flex; gap: 1px; height: .7rem; overflow: hidden; border-radius: 3px }
.bar span { min-width: 2px; background: var(--tone); forced-color-adjust: none }
.legend { gap: .1rem 1rem; margin-top: .75rem; color: var(--muted); font-size: .82rem }
.legend li::before {
  content: ""; display: inline-block; width: .6rem; height: .6rem; margin-right: .35rem; border-radius: 2px;
  background: var(--tone); forced-color-adjust: none;
}
.tally {
  display: grid; gap: 0 .75rem; align-items: center; width: calc(100% + 1rem); margin-inline: -.5rem;
  padding: .35rem .5rem; border-radius: 6px; font-size: .9rem;
}
.tally:hover { background: var(--wash) }
.tally b { text-align: right; font-variant-numeric: tabular-nums; white-space: nowrap }
.by-verdict { grid-template-columns: 7rem 4.2rem 1fr; justify-items: start; align-items: baseline }
.by-verdict b { justify-self: end }
.by-depth { grid-template-columns: 5.5rem 1fr 4.2rem }
.by-depth .bar { height: 1.1rem; min-width: 3px }

.crumbs li + li::before { content: "›"; margin-right: .5rem; color: var(--muted) }
.crumbs [aria-current] { color: var(--ink); font-weight: 600 }
.tree { position: relative; display: grid; grid-template-columns: minmax(0, 2fr) repeat(3, minmax(0, 3fr)); column-gap: 6px; margin-top: .9rem }
.levels-0 { grid-template-columns: minmax(0, 1fr) }
.levels-1 { grid-template-columns: minmax(0, 2fr) minmax(0, 3fr) }
.levels-2 { grid-template-columns: minmax(0, 2fr) repeat(2, minmax(0, 3fr)) }
.mixed { --tone: var(--muted) }
.branch {
  position: absolute; width: 100%; display: grid; grid-template: minmax(0, 1fr) 4px / minmax(0, 1fr) auto; overflow: hidden;
  border-radius: 5px; box-shadow: 0 0 0 1px var(--card); background: color-mix(in srgb, var(--tone) 13%, var(--card));
  font-size: .86rem; white-space: nowrap; outline-offset: -2px !important;
}
.branch { container-type: size }
@container (max-height: 1.6rem) { .branch > bdi, .branch > .muted { opacity: 0 } }
.branch:hover { background: color-mix(in srgb, var(--tone) 24%, var(--card)) }
.branch > bdi, .branch > .muted { overflow: hidden; padding: .3rem .55rem 0; text-overflow: ellipsis }
.branch > bdi { font-weight: 600 }
.branch.group > bdi { font-weight: 400; font-style: italic }
.branch .bar { grid-column: 1 / -1; height: 4px; border-radius: 0 }

@media (max-width: 760px) {
  .charts { grid-template-columns: minmax(0, 1fr) }
  .by-verdict { grid-template-columns: 1fr auto }
  .by-verdict .muted { grid-column: 1 / -1 }
  .tree { grid-template-columns: 0 repeat(2, minmax(0, 1fr)); column-gap: 3px }
  .levels-1 { grid-template-columns: 0 minmax(0, 1fr) }
  .branch.level-0, .branch.level-3 { display: none }
}
`;
