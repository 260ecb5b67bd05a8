import { expect, test } from 'vitest';
import { actionEvidence } from '../../src/rules/actions.js';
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
