import { expect, test } from 'vitest';
import { walk } from '../support/run.js';
import { serve } from '../support/server.js';
import { article, code, javascript } from './pages.js';

const M = {
  coolmenus: [
    code(
      `oCM.makeMenu('top0','','&nbsp;News','news/index.asp','')\noCM.makeMenu('sub00','top0','Archive','/news/old')`,
    ),
    ['/news/index.asp', '/news/old'],
  ],
  sothink: [
    code(
      `stm_bm(["menu1a2b",730,"","blank.gif",0],this);stm_ai("p0i0",[0,"Company","","",-1,-1,0,"company.php?lang=en","_self","",""]);`,
    ),
    ['/company.php?lang=en'],
  ],
  deluxe: [
    code(
      `var menuItems=[["Home","home.html","","","","_self"],["|Sub","/sub/page/",""],["||Deep","deep.aspx?id=2"]];dm_init();`,
    ),
    ['/home.html', '/sub/page/', '/deep.aspx?id=2'],
  ],
  treeview: [
    code(
      `aux1 = insFld(foldersTree, gFld("Europe", "eu.html"))\n insDoc(aux1, gLnk("R", "Lisbon", "cities/lisbon.php"))`,
    ),
    ['/eu.html', '/cities/lisbon.php'],
  ],
  props: [
    code(`this.item0 = "Products"\nthis.url0 = "products.asp"\nm.items[2].link = "/lines"; var URL3 = "third.jsp"`),
    ['/products.asp', '/lines', '/third.jsp'],
  ],
  lowercase: [
    code(`var nav = {"about": "/about", "contact us": "/contact.php"}; var m=[["shop","/shop/"],["blog","blog/"]]`),
    ['/about', '/contact.php', '/shop/', '/blog/'],
  ],
  ajaxsite: [
    '<script src="/js/site.js"></script>',
    ['/services/', '/prices.php', '/who'],
    {
      '/js/site.js': `function poll(){ $.ajax({url:'/poll.php'}) } var menu=[{text:'Services',url:'/services/'},{text:'Prices',url:'/prices.php'}]; addItem('Who we are','/who');`,
    },
  ],
  optionctor: [code(`sel.options[0]=new Option("Pumps","pumps.asp"); `), ['/pumps.asp']],
  splitwrite: [
    code(
      `document.write('<a href="'); document.write('split.htm'); document.write('">x</a>'); var h='<ul>'; h+='<li><a href="/acc">Acc</a>'; el.innerHTML=h;`,
    ),
    ['/split.htm', '/acc'],
  ],
  relpath: [code(`addLink("Guide","docs/guide"); addLink("Über uns","über.html")`), ['/docs/guide', '/%C3%BCber.html']],
  escaped: [code(`document.write(unescape("%3Ca href='esc.htm'%3Ex%3C/a%3E"))`), ['/esc.htm']],
  vb: [
    `<script language="VBScript">Sub b_OnClick\n window.navigate "vb.htm"\n location.href = "vb2.asp"\nEnd Sub</script>`,
    ['/vb.htm', '/vb2.asp'],
  ],
  bracket: [
    `<b onclick="window['location']='/br'">x</b><b onclick="document.getElementById('f').src='fr.asp'">y</b><b onclick="parent.frames['m'].location.replace('/pf')">z</b>`,
    ['/br', '/fr.asp', '/pf'],
  ],
  jumpfn: [
    `<select onchange="jump(this)"><option value="">--<option value="red">Red<option value="docs/blue">Blue</select>` +
      code(`function jump(s){location.href=s.options[s.selectedIndex].value}`),
    ['/red', '/docs/blue'],
  ],
  jumptarget: [
    `<select onchange="j(this)"><option value="_top|a1.htm">A<option value="b1.htm*main">B<option value="?page=2">C</select>`,
    ['/a1.htm', '/b1.htm', '/?page=2'],
  ],
  popfn: [
    `<a href="javascript:fenster('/bild/3')">x</a> <a href="javascript:zeige('kontakt')">y</a>` +
      code(`function fenster(u){window.open(u)} function zeige(u){location=u}`),
    ['/bild/3', '/kontakt'],
  ],
  queryonly: [
    `<b onclick="location.search='?p=4'">x</b><b onclick="location='?p=5'">x</b><b onclick="go('index.php?option=com_x&amp;id=5;b=2')">x</b>`,
    ['/?p=4', '/?p=5', '/index.php?option=com_x&id=5;b=2'],
  ],
  hover: [
    `<td onmouseover="showMenu('<a href=hov.htm>H</a>')">x</td><li onkeypress="go('key.htm')">`,
    ['/hov.htm', '/key.htm'],
  ],
  semicolons: [
    code(`a = "Start*start.php*_self"; b = "Preise~preise.htm"; c="Info=info.htm"; d = "lab.htm Lab page"`),
    ['/start.php', '/preise.htm', '/info.htm'],
  ],
  xhtmlcdata: [
    code(`//<![CDATA[\nvar u = new Array(); u.push("p1.php"); u[u.length]="p2.php";\n//]]>`),
    ['/p1.php', '/p2.php'],
  ],
};
test.for(Object.entries(M))('%s', async ([, [markup, paths, files = {}]]) => {
  const site = await serve({
    '/': article('/', markup),
    ...Object.fromEntries(paths.map((p) => [p, article(p)])),
    ...Object.fromEntries(Object.entries(files).map(([p, t]) => [p, javascript(t)])),
  });
  const { listed, verdicts } = await walk(site.origin);
  expect(
    `${paths.filter((p) => !listed.includes(p))} / ${Object.keys(verdicts).filter((k) => verdicts[k] !== 'listed')}`,
  ).toBe(' / ');
});
