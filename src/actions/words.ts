// The words of action URLs in the main languages of the web. A hyphen marks where a separator may stand.
// Letter case and accents are ignored when they are compared.

export const VERBS = {
  logout: `log-out log-off sign-out sign-off end-session
    abmelden ausloggen déconnexion se-déconnecter déconnecter cerrar-sesión desconectar salir sair terminar-sessão
    encerrar-sessão esci disconnetti uitloggen afmelden wyloguj wyloguj-się wylogowanie odhlásit odhlásit-se odhlášení
    logga-ut logg-ut log-ud kirjaudu-ulos kijelentkezés deconectare çıkış çıkış-yap oturumu-kapat đăng-xuất keluar
    выход выйти вийти вихід vyhod vykhod αποσύνδεση تسجيل-الخروج خروج התנתק ออกจากระบบ
    ログアウト サインアウト 退出 退出登录 注销 登出 로그아웃`,
  login: `log-in log-on sign-in sign-on
    einloggen connexion se-connecter iniciar-sesión iniciar-sessão accedi inloggen zaloguj zaloguj-się logowanie
    logga-in logg-inn log-ind bejelentkezés giriş-yap đăng-nhập войти увійти ログイン 登录 登入 로그인`,
  cart: `add-to-cart add-cart add-to-basket add-basket add-to-bag add-to-wishlist add-wishlist add-to-compare
    add-to-favorites add-to-favourites add-2-cart add-2-basket
    in-den-warenkorb ajouter-au-panier ajout-panier añadir-al-carrito
    agregar-al-carrito añadir-a-la-cesta adicionar-ao-carrinho aggiungi-al-carrello in-winkelwagen dodaj-do-koszyka
    do-košíku lägg-i-varukorg sepete-ekle в-корзину добавить-в-корзину カートに入れる カートに追加 加入购物车 장바구니-담기`,
  delete: `delete remove destroy unsubscribe
    löschen entfernen abbestellen supprimer effacer désabonner désinscription eliminar borrar quitar darse-de-baja
    excluir apagar deletar elimina cancella rimuovi verwijderen verwijder usuń smazat odstranit ta-bort radera
    slet slett poista törlés șterge sil hapus xóa удалить отписаться видалити udalit διαγραφή حذف מחק ลบ 削除 删除 刪除 삭제`,
  edit: `edit bearbeiten éditer editar modifica bewerken wijzigen edytuj upravit redigera muokkaa düzenle
    редактировать редагувати تعديل 編集 编辑 編輯 편집`,
  /** These also name ordinary pages, so they count only beside an id or as a command. */
  change: `add del purge rollback revert restore approve reject publish unpublish subscribe protect unprotect cancel
    upvote downvote vote-up vote-down unwatch unlike unfollow unlock reply new-reply mark-read mark-as-read buy-now
    mark-all-read mark-all-as-read deactivate revoke
    hinzufügen stornieren leeren ajouter annuler vider modifier añadir agregar cancelar vaciar
    adicionar remover aggiungi annulla svuota toevoegen annuleren dodaj anuluj přidat ekle добавить отменить 追加 添加 取消 추가`,
  /** These are as often nouns or adjectives, as in /elections/12/vote and /paint/clear, so they need more evidence. */
  ambiguous: `update save submit vote like follow lock ban buy clear empty reset trash accept decline confirm enable
    disable activate toggle change close exit quit leave kaufen acheter comprar voter votar abstimmen`,
};

/** What a verb acts on. A plural with -s is understood. */
export const OBJECTS = `item post user comment entry entries product file page record row message topic thread account
  photo image node issue order profile session attachment all
  beitrag kommentar benutzer konto datei eintrag compte commentaire fichier utilisateur produit cuenta comentario usuario
  archivo producto conta arquivo produto commento utente bericht komentarz аккаунт комментарий`;

/** The lists that a visitor keeps in a shop. */
export const CARTS = `cart basket wishlist shopping-cart product-compare warenkorb merkzettel panier carrito carrinho
  carrello winkelwagen winkelmand koszyk košík varukorg sepet корзина korzina`;

/** Parameters whose value is a command. */
export const COMMAND_NAMES = `act do op cmd command mode task func function method
  aktion acción ação azione actie akcja akce işlem`;

/** Anywhere below these folders a verb is a subject, even after a number, which is then a version. */
export const MANUAL_FOLDERS = `doc documentation manual man reference ref command cli function guide tutorial how-to
  dokumentation handbuch anleitung manuel documentación documentação guía guida`;

/** Anywhere below these folders a verb is a subject, unless it stands beside an id. */
export const HELP_FOLDERS = 'help faq kb support glossary dictionary hilfe aide ayuda ajuda aiuto hulp pomoc помощь';

/** The segment that follows one of these is a name or a title. */
export const TITLE_FOLDERS = `wiki tag topic t thread question discussion category categories article blog news word
  dictionary search thema kategorie sujet catégorie tema etiqueta categoría`;
