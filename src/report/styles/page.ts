/** Colours, fonts and page layout. A tone's class sets `--tone` for the elements inside it. */
export const PAGE_STYLES = `
:root {
  color-scheme: light;
  --paper: #f6f5f1; --card: #fff; --ink: #1b2430; --muted: #59626f; --line: #e2e0d9; --wash: #f1f0eb;
  --link: #1a5aa6; --band: #13293a;
  --listed: #17785a; --problem: #c2362f; --doubtful: #9a6200; --moved: #3566b8; --omitted: #69717d;
}
@media screen and (prefers-color-scheme: dark) {
  :root {
    color-scheme: dark;
    --paper: #0f141a; --card: #181f27; --ink: #e5e9ee; --muted: #9ba6b3; --line: #2b3540; --wash: #1f2832;
    --link: #8ab9f5; --band: #152636;
    --listed: #4cc39a; --problem: #f5837a; --doubtful: #e5b04e; --moved: #82aaf0; --omitted: #9aa4b1;
  }
}
.listed { --tone: var(--listed) }
.problem { --tone: var(--problem) }
.doubtful { --tone: var(--doubtful) }
.moved { --tone: var(--moved) }
.omitted { --tone: var(--omitted) }

* { box-sizing: border-box; print-color-adjust: exact }
[hidden] { display: none !important }
html { scroll-padding-top: 4.25rem }
body {
  margin: 0; background: var(--paper); color: var(--ink); overflow-wrap: anywhere;
  font: 15px/1.5 -apple-system, "Segoe UI", Inter, Roboto, "Liberation Sans", system-ui, sans-serif;
}
h1, h2, h3, p, ol, ul, dl, dd { margin: 0; padding: 0 }
ol, ul { list-style: none }
h2 { font-size: 1.4rem; letter-spacing: -.015em }
h3 { font-size: 1rem }
a, .link { color: var(--link); text-decoration: none; text-underline-offset: 3px }
a:hover, .link:hover { text-decoration: underline }
button, input, select { font: inherit; color: inherit }
button { padding: 0; border: 0; background: none; text-align: inherit; cursor: pointer }
:focus-visible { outline: 2px solid var(--link); outline-offset: 2px }
[tabindex="-1"]:focus { outline: 0 }
.muted, small { color: var(--muted) }
small { display: block; font-size: .85rem }
.control { padding: .4rem .75rem; border: 1px solid var(--line); border-radius: 7px; background: var(--card) }
button.control:hover { background: var(--wash) }
.control[aria-pressed="true"], .control[aria-pressed="true"]:hover, .chip, button.chip:hover { background: var(--ink); color: var(--card) }
.control[aria-disabled="true"] { opacity: .45; cursor: default }
.row { display: flex; flex-wrap: wrap; align-items: center; gap: .5rem }
.spread { justify-content: space-between }

header, nav, main, footer, noscript { padding-inline: max(1rem, 50% - 36rem) }
noscript { display: block; padding-block: 2rem }
header { padding-block: 2.25rem 2rem; background: var(--band); color: #fff }
header p, header dt { color: #b5c6d4 }
.eyebrow { font-size: .78rem; font-weight: 600; letter-spacing: .12em; text-transform: uppercase }
header .refusal { margin-top: 1rem; padding: .75rem 1rem; border-radius: 8px; background: #a3261f; color: #fff }
h1 { font-size: clamp(1.6rem, 5vw, 2.4rem); line-height: 1.25; letter-spacing: -.025em }
header dl { display: grid; grid-template-columns: repeat(4, 1fr); gap: 1rem; margin-top: 1.5rem }
header dl div { display: flex; flex-direction: column-reverse; padding-left: .9rem; border-left: 3px solid var(--edge, #5c7487) }
header dl .listed { --edge: #4cc39a }
header dl .problem { --edge: #f5837a }
header dl .moved { --edge: #82aaf0 }
header dd { font-size: 1.9rem; font-weight: 650; line-height: 1.15; letter-spacing: -.02em }
nav {
  position: sticky; top: 0; z-index: 2; display: flex; gap: 1.5rem; overflow-x: auto;
  border-bottom: 1px solid var(--line); background: var(--card);
}
nav a { padding-block: .75rem; color: var(--ink); font-weight: 500; white-space: nowrap; outline-offset: -2px !important }
section, main > p { margin-top: 2.5rem }
section > p { max-width: 52rem; margin: .15rem 0 1rem; color: var(--muted) }
footer { padding-block: 2.5rem; color: var(--muted); font-size: .85rem }
.card { overflow: hidden; border: 1px solid var(--line); border-radius: 12px; background: var(--card) }
.padded { padding: 1.1rem 1.25rem }
.badge {
  display: inline-block; padding: .05rem .55rem; border-radius: 1rem; font-size: .8rem; font-weight: 600;
  background: color-mix(in srgb, var(--tone) 10%, var(--card)); color: var(--tone); white-space: nowrap;
}

.findings { counter-reset: finding }
.findings > li { display: grid; grid-template-columns: 1.75rem 3fr 2fr; gap: .4rem 1.1rem; padding: 1rem 1.25rem }
.findings > li + li { border-top: 1px solid var(--line) }
.findings > li::before {
  counter-increment: finding; content: counter(finding); height: 1.75rem; border-radius: 50%;
  background: var(--tone); color: var(--card); font-size: .85rem; font-weight: 700; line-height: 1.75rem; text-align: center;
}
.examples {
  display: grid; grid-template-columns: minmax(0, 1fr) auto; align-items: start; align-content: start; column-gap: 1rem;
  min-width: 0; padding-left: 1.1rem; border-left: 1px solid var(--line); font-size: .88rem;
}
.examples li { overflow: hidden; text-overflow: ellipsis; white-space: nowrap }
.examples li a { outline-offset: -2px }
.examples .link { font-weight: 600 }
.examples li a:not(:hover) { color: var(--muted) }
.examples li:has(.faulty-link) { white-space: normal }
.examples .faulty-link::before { content: "on "; color: var(--muted) }
.causes li { font-weight: 550 }
.findings.plain > li::before { content: ""; width: .7rem; height: .7rem; margin: .45rem auto }
.card + p { margin-top: .6rem }
.all-clear { border-left: 4px solid var(--listed) }

@media (max-width: 760px) {
  header dl { grid-template-columns: 1fr 1fr }
  .padded, .findings > li { padding: .9rem }
  .findings > li { grid-template-columns: 1.75rem 1fr; column-gap: .75rem }
  .examples { grid-column: 2; padding: 0; border: 0 }
}
@media print {
  body { background: none }
  nav, .control { display: none }
  .card, .examples li { overflow: visible; white-space: normal }
  tr:not(.details), .findings > li, .chart { break-inside: avoid }
  h2, section > p { break-after: avoid }
}
`;
