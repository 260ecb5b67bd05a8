import { expect, test } from 'vitest';
import { walk } from '../support/run.js';
import { serve } from '../support/server.js';
import { article, code, javascript } from './pages.js';

/** For each way to build a menu: the start page's markup, the pages that it leads to, and any script files. */
const MENUS: Record<string, [markup: string, paths: string[], files?: Record<string, string>]> = {
  'a tree built by calls': [
    code(`d = new Tree('d'); d.add(0, -1, 'Site'); d.add(1, 0, 'Oaks', 'oaks.html', 'All oaks', '', 'img/leaf.gif');
      d.add(2, 1, 'Elms', 'show.php?tree=elm'); document.write(d);`),
    ['/oaks.html', '/show.php?tree=elm'],
  ],
  'nested arrays in a file': [
    '<script src="js/items.js"></script>',
    ['/kits/', '/kits/boats.asp', '/help.htm'],
    {
      '/js/items.js': `var ITEMS = [['Kits', 'kits/', null, ['Boats', 'kits/boats.asp', { tw: '_top' }]],
        ['<img src="q.gif"> Help', 'help.htm'], ['Mail', 'mailto:a@example.com']];`,
    },
  ],
  'objects with plain paths': [
    code(`var nav = [{ title: "Our team", url: "/team" }, { "label": "jobs", "href": "\\/jobs" }];`),
    ['/team', '/jobs'],
  ],
  'parallel arrays': [
    code(`names[0] = "Rates"; urls[0] = "rates.cfm"
      names[1] = "Maps"; urls[1] = "maps.shtml"`),
    ['/rates.cfm', '/maps.shtml'],
  ],
  'fields in one string': [
    code(
      `addItems("Wool|wool.htm|main", "Silk^silk.php?id=3^_self"); var all = "Flax,flax.htm;Hemp,hemp.htm".split(";");`,
    ),
    ['/wool.htm', '/silk.php?id=3', '/flax.htm', '/hemp.htm'],
  ],
  'links in an array of markup': [
    code(`menu1[0]='<a href="first.htm">First</a>'
      menu1[1]='<A class=m HREF=second.htm>Second</A>'`),
    ['/first.htm', '/second.htm'],
  ],
  'a root kept in a variable': [
    code(`var base = "/shop/"; document.write("<a href='" + base + "tools.htm'>Tools</a>");
      link("Seeds", base + "seeds.htm"); link("Pots", unknownRoot + "/pots.htm");`),
    ['/shop/tools.htm', '/shop/seeds.htm', '/pots.htm'],
  ],
  'a file that loads another': [
    '<script src="loader.js"></script>',
    ['/deep.htm'],
    {
      '/loader.js': `document.write('<scr' + 'ipt src="data/arrays.js"><\\/scr' + 'ipt>');`,
      '/data/arrays.js': `arMenu1 = new Array(120, "", "", "Deep", "deep.htm", 0)`,
    },
  ],
  'a switch': [
    `<a href="javascript:go(1)">One</a>${code(`function go(n) { switch (n) {
      case 1: parent.main.location.href = "one"; break; default: top.frames[1].location = n > 2 ? 'two.jsp' : 'three.jsp' } }`)}`,
    ['/one', '/two.jsp', '/three.jsp'],
  ],
  'handlers on any element': [
    `<div onmousedown="navigateTo('/plans')">Plans</div> <span ONDBLCLICK='loadPage("faq.php")'>FAQ</span>
     <a href="javascript:win(%22zoom.htm%22,%20400)">Zoom</a> <h3 onclick="with (window) { location.assign('rules') }">Rules</h3>`,
    ['/plans', '/faq.php', '/zoom.htm', '/rules'],
  ],
  'listeners and template literals': [
    code(`const dir = 'x'; $('#a').on('click', () => { window.location.href = \`/alpha\`; });
      if (/['"]/.test(dir)) b.addEventListener('click', function () { window.open('/beta?x=1', '_blank'); });`),
    ['/alpha', '/beta?x=1'],
  ],
  'data attributes': [
    '<table><tr data-href="/rows/ash"><td data-target="#box" data-page="cell.html">Ash</table><li data-url="yew.php">Yew',
    ['/rows/ash', '/cell.html', '/yew.php'],
  ],
  'jump menus': [
    `<select onchange="location = 'town.asp?n=' + this.options[this.selectedIndex].value"><option value="">Town
     <option value="ely">Ely</select><form method=post action="/cgi-bin/jump.cgi"><select name=to><optgroup label=x>
     <option value="/rivers/">Rivers<option value="javascript:window.open('lakes.htm')">Lakes</select><input type=submit></form>`,
    ['/town.asp?n=ely', '/rivers/', '/lakes.htm'],
  ],
  'a form that its select submits': [
    `<form action="year.php?old=1"><input type=hidden name="sec" value="a b"><select name=y onchange="this.form.submit()">
     <option>spring<option value=autumn>Fall<option disabled>never</select></form>
     <form action="atlas.htm"><button>Atlas</button></form>`,
    ['/year.php?sec=a+b&y=spring', '/year.php?sec=a+b&y=autumn', '/atlas.htm'],
  ],
  'applets, movies and layers': [
    `<applet code=Menu.class><param name=item1 value="Bees,bees.htm,_self"><param name=link2 value="/wasps/">
     <param name=bgcolor value=ffffff></applet><embed src="m.swf?link=ants.htm" flashvars="a=1&amp;url2=moths%2Ephp">
     <layer src="flies.htm"></layer><object data="gnats.pdf"></object><object data="logo.svg"></object>`,
    ['/bees.htm', '/wasps/', '/ants.htm', '/moths.php', '/flies.htm', '/gnats.pdf'],
  ],
  'a timer and a window that opens on load': [
    `<body onload="window.open('offer.htm')">${code(`setTimeout("self.location='later.htm'", 9000)`)}`,
    ['/offer.htm', '/later.htm'],
  ],
  'rows of settings': [
    code(`menu.make('top0', '', '&nbsp;News', 'news/index.asp'); menu.make('sub0', 'top0', 'Archive', '/news/old');
      item("p0", [0, "Company", "", -1, "company.php?lang=en", "_self"]); sel.options[0] = new Option("Über", "über.html");
      with (new Bar("Main")) { add("text=Taps;url=/taps/;show=T;"); add("status=Go;url=p.php?id=3&b=1;") }`),
    ['/news/index.asp', '/news/old', '/company.php?lang=en', '/%C3%BCber.html', '/taps/', '/p.php?id=3&b=1'],
  ],
  'numbered properties': [
    code(`this.item0 = "Products"; this.url0 = "products.asp"; m.items[2].link = "/lines"; var URL1_2 = "third.jsp"`),
    ['/products.asp', '/lines', '/third.jsp'],
  ],
  'a menu in a file that also talks to the server': [
    '<script src="site.js"></script>',
    ['/services/', '/who'],
    {
      '/site.js': `function poll() { $.ajax({ url: '/poll.php' }); send('Last seen', '/seen') }
        var menu = [{ text: 'Services', url: '/services/' }]; addItem('Who we are', '/who');`,
    },
  ],
  'code in strings': [
    code(`m.addItem("History", "location='history.htm'"); m.addItem("Staff", "window.open('staff.asp', '_blank');");
      Menu2 = new Array("Range", "javascript:top.location.href='range.asp'", "", 1);`),
    ['/history.htm', '/staff.asp', '/range.asp'],
  ],
  'markup that is escaped, or shown on hovering': [
    `<b onmouseover="return tip('<a href=tip.htm>Tip</a>')">x</b>
     ${code(`document.write(unescape("%3Ca href='hidden.htm'%3Ex%3C/a%3E"))`)}`,
    ['/tip.htm', '/hidden.htm'],
  ],
  'habits of one browser': [
    `<script language="VBScript">Sub b_OnClick\n window.navigate "basic.htm"\nEnd Sub</script>
     <area onclick="parent.frames[2].location.href = 'map\\\\east.htm'">`,
    ['/basic.htm', '/map/east.htm'],
  ],
  'a query alone': [
    `<b onclick="location.search = '?p=4'">x</b><b onclick="location = '?p=5'">x</b><select><option value="?p=6">6</select>`,
    ['/?p=4', '/?p=5', '/?p=6'],
  ],
  'functions in a file that make addresses of their arguments': [
    `<script src="common.js"></script><a href="javascript:product(12)">Pump</a><b onclick="zeige('main', 'a b')">x</b>
     <b onclick="zeige('main', 'history')">History</b><a href="javascript:fenster('kontakt')">Kontakt</a>
     <a href="javascript:after(3)">Next</a>${code(`entry('fees', 'Our fees');`)}`,
    ['/product.asp?id=12', '/pages/history.htm', '/kontakt', '/fees.html', '/staff.html'],
    {
      '/common.js': `function product(id) { window.open('product.asp?id=' + escape(id), 'p', 'width=400') }
        function zeige(frame, name) { var url = "pages/" + name + ".htm"; parent.frames[frame].location = url }
        var fenster = function (u) { window.open(u) }
        function after(n) { location = 'slide' + (n + 1) + '.htm' }
        function entry(name, text) { document.write('<a href="' + name + '.html">' + text + '</a>') }
        entry('staff', 'Staff');`,
    },
  ],
  'a function that chooses a folder': [
    `<a href="javascript:manual('./', 'saws', 'care.html#oil+rag')">Saws</a><b onclick="manual('./', 'other', 'all.html')">All</b>
     ${code(`function manual(up, tool, file) { switch (tool) { case 'axes': location = up + 'a-1/' + file; break;
       case 'saws': location = up + '/s-2/' + file; break; default: location = up + 'misc/' + file } }`)}`,
    ['/s-2/care.html', '/misc/all.html'],
  ],
  'an address that is made in steps, or handed on': [
    `<b onclick="item(5)">x</b><b onclick="help('tax')">?</b>
     ${code(`function item(n) { var u = 'item.cfm'; u += '?id=' + n; location = u }
       function help(topic) { popUp('/help/' + topic + '.htm', 300) }`)}`,
    ['/item.cfm?id=5', '/help/tax.htm'],
  ],
  'jump menus that a function serves': [
    `<script src="common.js"></script><select onchange="jump('parent', this)"><option value="">Go<option value="news">News</select>
     <select onchange="issue(this.value)"><option value="spring">Spring<option value="fall">Fall</select>`,
    ['/news', '/issues/spring.html', '/issues/fall.html'],
    {
      '/common.js': `function jump(to, s) { eval(to + ".location='" + s.options[s.selectedIndex].value + "'") }
        function issue(name) { if (name) location.href = "issues/" + name + ".html" }`,
    },
  ],
  'a jump menu with a button': [
    `<form name=f><select name=s><option value="north">North<option value="south">South</select>
     <input type=button value=Go onclick="location = '/regions/' + f.s.options[f.s.selectedIndex].value + '.htm'"></form>
     <form onsubmit="location = '/city/' + this.c.value; return false"><select name=c><option value=rome>Rome</select>
     <input type=submit></form>`,
    ['/regions/north.htm', '/regions/south.htm', '/city/rome'],
  ],
  'values that are addresses': [
    `<select onchange="j(this)"><option value="_top|one.htm">1<option value="two.htm*main">2</select>
     <input type=radio value="three.htm" onclick="location = this.value">`,
    ['/one.htm', '/two.htm', '/three.htm'],
  ],
  'a movie that a script writes': [
    code(
      `movie.addVariable("link1", "gallery.php"); run('src', 'top', 'flashvars', 'home=welcome.htm&shop=store.htm')`,
    ),
    ['/gallery.php', '/welcome.htm', '/store.htm'],
  ],
};

test.for(Object.entries(MENUS))('%s', async ([, [markup, paths, files = {}]]) => {
  const site = await serve({
    '/': article('/', markup),
    ...Object.fromEntries(paths.map((path) => [path, article(path)])),
    ...Object.fromEntries(Object.entries(files).map(([path, text]) => [path, javascript(text)])),
  });
  const { listed, summary } = await walk(site.origin);
  expect(listed.sort()).toEqual(['/', ...paths].sort());
  expect(summary.verdicts['wrong-guess']).toBe(0);
});

/** None of these may cost a request. */
const NO_LINKS: Record<string, string> = {
  comments: code(`// go("never.htm")\n/* location = 'never2.htm' */`),
  comparisons: code(
    `if (page == "never.htm" || url.indexOf("never2.htm") > 0) hide(); switch (p) { case "never3.htm": }`,
  ),
  requests: code(`fetch('/never'); x.open("GET", "never.php"); $.ajax({ url: 'never2.php', data: 'Some text' });
    $('#a').load('never.html'); var ajaxUrl = '/never.php'; img.src = 'never.cgi?hit=1'; form.action = 'never.asp';`),
  'a table of endpoints': code(`var routes = [{ name: 'All users', url: '/api/never' }, ['Save', '/never', 'POST']];`),
  'a function that requests its argument': `<b onclick="mark('never.php?id=1')">x</b>
    ${code('function mark(u) { var x = new XMLHttpRequest(); x.open("POST", u); }')}`,
  'a question in the handler': `<b onclick="if (window.confirm('Sure?')) location = 'never.asp?id=1'">x</b>
    <b data-confirm="Sure?" data-href="/never/1">x</b>`,
  'a question in a function': `<b onclick="ask('never.asp?id=2')">x</b><b onclick="sure() && (location = 'never.htm')">x</b>
    ${code(`function ask(u) { if (sure()) location = u } function sure() { return confirm('Sure?') }
      function wipe() { dialog.confirm('Sure?', function () { location = 'never3.asp' }) }`)}`,
  'a button that names an action': `<input type=button value="Add to cart" onclick="location = 'never.asp?id=3'">
    <form action="never.php"><input type=hidden name=id value=4><button>Delete</button></form>
    <a href="javascript:deleteRow('never.php?id=5')">x</a>`,
  'forms that take input, post or ask': `<form action=never1><input name=q><input type=submit></form>
    <form action=never2><input type=radio name=a value=1><input type=submit></form>
    <form action=never3 method=POST><input type=hidden name=a value=1><input type=submit></form>
    <form action=never4><select name=a><option>x</select><select name=b><option>y</select><input type=submit></form>
    <form action=never5 onsubmit="return confirm('Sure?')"><input type=submit></form>
    <form action=never6><textarea name=t></textarea><input type=submit></form>
    <form action=never7><button formmethod=post>Go</button></form>`,
  'functions that make an address and act': `<b onclick="drop(1)">x</b><b onclick="removeRow(2)">x</b>
    <form method=post><button type=button onclick="row(3)">Delete</button><b onclick="ping(4)">x</b></form>
    <form><select><option value=5>5</select><button onclick="row(form.s.value)">Add to cart</button></form>
    ${code(`function drop(n) { if (confirm('Sure?')) location = 'never.asp?a=' + n } function row(n) { location = 'never.asp?b=' + n }
      function removeRow(n) { location = 'never.asp?c=' + n } function ping(n) { fetch('never.asp?d=' + n) }`)}`,
  'a button that reads a text field': `<form><input name=q><select><option value=a>A</select>
    <input type=button onclick="location = 'never.asp?q=' + form.q.value"></form>`,
  'a postback to another page': `<a href='javascript:post(new PostBackOptions("b", "", "never.aspx"))'>x</a>`,
  'a script from a host that is put together': code(
    `document.write(unescape("%3Cscript src='" + scheme + "never.example/count.js'%3E%3C/script%3E"))`,
  ),
  'data and templates': `<script type="application/json">{"a":"never.html"}</script>
    <script type="text/template"><a href="/never">x</a></script><img data-src="never.php"><p data-format="never/ever">`,
  'other values': code(`var location = "never"; o = { location: "never2" }; t = "text/never"; u = "never" + n + ".htm";
    alert("See never.htm"); r = [["Item", "/never/:id"]];`),
};

test.for(Object.entries(NO_LINKS))('no request comes of %s', async ([, markup]) => {
  const site = await serve({ '/': article('/', markup) });
  expect((await walk(site.origin)).listed).toEqual(['/']);
  expect(site.targets().filter((target) => target.includes('never'))).toEqual([]);
});
