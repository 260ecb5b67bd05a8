import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { actionEvidence, actionsAmong, mayBeAction } from '../../src/actions/evidence.js';
import { VERBS } from '../../src/actions/words.js';
import { walk } from '../support/run.js';
import { page, serve } from '../support/server.js';

const list = (text) => text.trim().split(/\s+/);

test.for(
  list(`/logout /user/logout /en/account/sign-out/ /users/sign_in /wp-login.php?redirect_to=x /LogOff.aspx /forum/login
    /posts/delete/4 /posts/4/delete /node/12/edit /cart/add/sku-1 /cart/clear /comment/reply/4/delete /posts/remove?id=4
    /delete.php /delete_post.php?p=4 /addtocart.asp?item=9 /vote.php?action=upvote /admin/DeleteUser.do?userId=3
    /w.php?title=A&action=edit /w.php?title=A&veaction=edit /w.php?title=Special:UserLogout /doku.php?id=a&do=login
    /ucp.php?mode=logout /posting.php?mode=reply&t=1 /?task=user.logout /?action=deleteItem /?route=account/logout
    /?q=node/4/delete /?page=logout /?add-to-cart=12 /cart.php?add=5 /?remove_item=abc /?replytocom=9 /?logout /?del=3
    /a?_wpnonce=1f /a?csrf_token=x /a?sesskey=Ab3 /git?p=x;action=delete
    /logout.html /user/logout/3f9a /deletepost.php?id=4 /user.do?method=delete&id=4 /?action=deleteuser /?a=delete&id=4
    /?fuseaction=cart.addItem /posts/delete/4.html /posts/delete-post/4 /wiki/edit.php?page=Tea /docs/delete.php?file=a.pdf`),
)('%s is an action', (address) => {
  expect(actionEvidence(address)).toEqual(expect.any(String));
});

test.for(
  list(`/help/how-to-delete-a-file /login-problems-explained /commands/delete /commands/logout /docs/2/delete /manual/delete.php
    /manual/en/function.delete.php /wiki/Login /tag/edit /2020/05/delete /security/auth/login/package-summary.html /sql-delete.html
    /watch/123 /watch?v=123 /update/42 /subscribe /subscribe.php /register.php /edit /news/update?id=4 /docs/delete?v=2
    /?action=view&id=4 /?action=history /?mode=list /?do=showDeleted /?title=Delete /?q=how+to+logout /?page=editorial /?edit=0
    /?edition=2 /?token=BTC /?address=1 /?p=add /?annonce=12 /elections/2020/vote /?action=watch&id=3 /?action=news_update
    /?attraction=canal-lock /?del=2020-01-01&al=2020-02-01 /marina-del.php?id=3 /?title=Delete&oldid=4 /help/login.html`),
)('%s is no action', (address) => {
  expect(actionEvidence(address)).toBeUndefined();
});

const keyOf = (path) => encodeURI(decodeURI(path));

test.for(
  list(`/Log%20Out /wishlist/index/add/product/12/form_key/Qm3xT8vLp0aZr7Kd/ /repo/_delete/main/README.md
    /repo/_edit/main/index.html /projects/lantern/wiki/Usage/edit /wikiedit?name=Usage /tktedit/4f2a9c01be /ci_edit?r=4f2a9c01be
    /basket.asp?action=clear /purge.asp?all=1 /posts/2019/delete /posts/12/vote /user/delete/bob /topic/731/delete
    /go/csrf/9f8a7b6c5d4e /x/sesskey:Ab3dE9fGh1 /?option=com_x&0123456789abcdef0123456789abcdef=1 /help?cmd=delete&id=4
    /abmelden /konto/ausloggen /beitrag/4/löschen /beitrag/4/loeschen /?aktion=entfernen&nr=4 /wiki/Spezial:Abmelden
    /déconnexion /panier/ajouter/12 /supprimer.php?n=3 /cerrar-sesion /carrito/vaciar /conta/sair /articolo/7/elimina
    /cartAdd?id=4 /index.php?mylogout= /index.php?sayfa=cikis /newsletter/unsubscribe/k3J9x7Qm2Lp8Zr4Tw6Yb /cart/change?line=1&quantity=0
    /tiki-logout.php /j_spring_security_logout /vote?id=5&auth=0123456789abcdef0123456789abcdef /?q=logout /keluar
    /uitloggen /koszyk/dodaj/3 /cikis-yap /çıkış /выход /пост/4/удалить /ログアウト /文章/删除/4 /로그아웃`),
)('%s is an action without context', (path) => {
  expect(actionEvidence(keyOf(path))).toEqual(expect.any(String));
});

test.for(
  list(`/2019/11/login/ /topic/731/delete-account /tag/reset/2 /category/trash/2 /search?mode=buy&city_id=3 /listings?action=buy
    /help?cmd=add /help?cmd=delete /remove-stains.php?lang=en /video-edit.php?lang=en /elections/12/vote /shop/bag/clear
    /paint/clear?id=3 /token?token=0x1f9840a85d5af5bf1d1762f925bdaddc4201f984 /security/csrf/prevention-in-2024 /delete-account
    /search?q=logout /dictionary/english/logout /wiki/Single_logout /saml/single-logout /article?id=4&ref=login /item?id=4&from=edit
    /credit?id=4 /collections/summer-edit?colour=red /profile?login=bob /hilfe/konto/löschen /aide/déconnexion
    /blog/como-eliminar-manchas /wiki/Выход /auto-abmelden /java/lang/reflect/Modifier /beauty/nails/remover /java.base/javax/security/auth/login/ /caf%E9/100%25`),
)('%s is an ordinary page', (key) => {
  expect(actionEvidence(key.includes('%') ? key : keyOf(key))).toBeUndefined();
});

test.for(
  list('/delete-account /ideas/1/like /exit /?action=update /wiki/logout /docs/12/delete /topic/731/delete-account'),
)('%s is an action only with credentials', (key) => {
  expect(actionEvidence(key)).toBeUndefined();
  expect(actionEvidence(key, { hasCredentials: true })).toEqual(expect.any(String));
});

test.for(list('/2019/11/login/ /tag/reset/2 /help?cmd=add /docs/commands/delete /sql-delete.html /watch/123'))(
  '%s is an ordinary page even with credentials',
  (key) => {
    expect(actionEvidence(key, { hasCredentials: true })).toBeUndefined();
  },
);

test('every word of the list is recognised beside an id, so the quick test hides none', () => {
  const keys = list(Object.values(VERBS).join(' ')).map((word) => keyOf(`/posts/4/${word}`));
  expect(keys.filter((key) => !actionEvidence(key))).toEqual([]);
  expect(list('/ /about/team /products/copper-kettle.html').filter(mayBeAction)).toEqual([]);
});

test('any key and text are judged without an error', () => {
  const key = fc.array(fc.oneof(fc.string(), fc.constantFrom('/', '?', '=', '%', 'delete', 'q', '4')));
  fc.assert(
    fc.property(key, fc.string(), (pieces, text) => actionsAmong([{ key: pieces.join(''), text }], true).size <= 1),
  );
});

describe('among the links of a page', () => {
  /** Each link is its path, then its text. */
  const actions = (links, hasCredentials = false) => {
    const parsed = links
      .map((link) => link.split(' '))
      .map(([path, ...words]) => ({ key: keyOf(path), text: words.join(' ') }));
    return [...actionsAmong(parsed, hasCredentials).keys()].map(decodeURI);
  };
  const WORDS = list('ash birch cedar dill elm fennel gorse hazel ivy juniper kale larch maple nettle oak');
  const topics = WORDS.map((word, n) => `/topic/${n}/${word} ${word}`);

  test('a verb among titles is a title', () => {
    const verbs = ['/topic/915/login login', '/topic/960/update update', '/topic/961/löschen/3 Löschen'];
    expect(actions([...topics.slice(0, 1), ...verbs])).toEqual([]);
    expect(actions([...topics, ...verbs], true)).toEqual([]);
    expect(actions([...WORDS.map((word) => `/lookup?cmd=${word}`), '/lookup?cmd=add add'])).toEqual([]);
  });

  test('a verb on an id that has a title is a command', () => {
    expect(actions([...topics, '/topic/3/delete'])).toEqual(['/topic/3/delete']);
  });

  test('a verb that repeats for several ids is a command', () => {
    expect(actions(['/ideas/1/vote', '/ideas/2/vote'])).toHaveLength(2);
  });

  test('a list of nothing but verbs is a list of commands', () => {
    expect(actions(['/q/1/approve', '/q/2/reject', '/q/3/delete', '/q/4/restore'])).toHaveLength(4);
  });

  test('a long menu does not excuse its commands', () => {
    const menu = (prefix, verb) => [...WORDS, verb].map((word) => prefix + word);
    expect(actions(menu('/?action=', 'logout'))).toEqual(['/?action=logout']);
    expect(actions(menu('/issues/4/', 'delete'))).toEqual(['/issues/4/delete']);
    expect(actions(menu('/w?id=tea&do=', 'edit'))).toEqual(['/w?id=tea&do=edit']);
    expect(actions(menu('/admin?cmd=', 'purge'), true)).toEqual(['/admin?cmd=purge']);
  });

  test('many names after a verb do not excuse it', () => {
    expect(actions(WORDS.map((word) => `/user/delete/${word}`))).toHaveLength(WORDS.length);
  });

  test.for([
    '/bye Log out',
    '/?p=7 Se déconnecter',
    '/s/9 ログアウト',
    '/x.php?n=4 Удалить',
    '/c?n=4 In den Warenkorb',
    '/delete/bob Delete',
  ])('the text of %s shows an action', (link) => {
    expect(actions([link])).toEqual([link.split(' ')[0]]);
  });

  test('a text that is a title or a subject shows nothing', () => {
    const threads = [...WORDS, 'Logout', 'Delete'].map((title, n) => `/viewtopic.php?t=${n} ${title}`);
    expect(actions([...threads, '/sql-delete.html DELETE', '/docs/auth Log out', '/w?title=Delete Delete'])).toEqual(
      [],
    );
  });

  test('another text on the same URL clears it, but an icon does not', () => {
    expect(actions(['/item?n=4 Copper kettle', '/item?n=4 Add to cart', '/bye', '/bye Sign out'])).toEqual(['/bye']);
  });
});

test('a link that posts or asks first is not followed, though a plain link to the same URL is', async () => {
  const links = [
    '<a href="/posts/4" data-method="delete">x</a>',
    '/posts/4',
    '<a href="/zap?id=1" onclick="return confirm(\'Sure?\')">x</a>',
    '<a href="/like" data-turbo-method="post">x</a>',
  ];
  const site = await serve({ '/': page('Home', links), '/posts/4': page('Four') });
  expect((await walk(site.origin)).verdicts).toEqual({
    '/': 'listed',
    '/posts/4': 'listed',
    '/zap?id=1': 'action',
    '/like': 'action',
  });
  expect(site.targets().filter((target) => /zap|like/.test(target))).toEqual([]);
});
