/** What the names in a script say about how a text is used. */

const WINDOW = /^(?:(?:window|self|top|parent|opener)\.)*/.source;

/** Setting one of these loads another page. */
export const LOCATION = /(?:^|\.)location(?:\.href|\.pathname)?$/;
export const MOVES = /(?:^|\.)location\.(?:replace|assign)$/;
export const OPENS = new RegExp(`${WINDOW}(?:open|navigate|showModalDialog|showModelessDialog)$`);

/** What is passed to these is requested by the script, and is no page for a visitor. */
export const REQUESTS =
  /ajax|xhr|xmlhttp|fetch|axios|beacon|request(?!Anim|Idle|Full)|\.(?:get|post|put|patch|delete|load|getJSON|getScript|send|open)$|^(?:require|import|Worker|EventSource|WebSocket)$/i;
/** A script that names one of these talks to a server, so its paths need better evidence. */
export const TALKS_TO_SERVER = /XMLHttpRequest|XMLHTTP|\bfetch\s*\(|\baxios\b|\.ajax\b|\$\.(?:get|post)|\bAjax\./;
/** These only look at a text, or report it. */
export const INSPECTS =
  /\.(?:(?:last)?indexOf|includes|startsWith|endsWith|match|test|search|split|replace(?:All)?|querySelector(?:All)?|log|warn|error)$|track|^(?:_gaq\.push|ga|gtag|RegExp|alert|Error|\$|jQuery)$/i;
/** A value under such a name is sent to, or loaded by, the script. */
export const NOT_FOR_VISITORS = /action$|ajax|api|endpoint|service|template|handler|callback/i;
/** A numbered `url` is one of a menu's many. */
export const LINK_NAME = /(?:href|link)$|(?:href|link|url)_?\d[\d_]*$/i;
export const ADDRESS_NAME = /(?:href|link|url|uri|page|path|to)$/i;

export const ASKS = /confirm|^(?:window\.)?prompt$/i;
export const SUBMITS = /\.(?:submit|requestSubmit)$|postback/i;
/** A function with such a name is taken at its word when its code is not at hand. */
export const NAMED_AS_ACTION =
  /^_*(?:do_?)?(?:del(?!ay|iv)|remove|erase|purge|destroy|vote|buy|add_?to|log_?o(?:ut|ff)|sign_?out|(?:un)?subscribe)/i;
export const NAMED_AS_NAVIGATION =
  /^go|goto|nav|open|pop|jump|visit|redirect|^(?:load|show)_?(?:page|url)|win(?:dow)?$/i;
/** A function of another frame, whose code is not at hand. */
export const IN_OTHER_FRAME = /^(?:window\.)?(?:top|parent|opener)\.(?!.*history)/;
export const ESCAPES = /^(?:escape|encodeURI(?:Component)?)$/;
export const UNESCAPES = /^(?:unescape|decodeURI(?:Component)?)$/;
export const TIMER = /(?:^|\.)setTimeout$/;

/** A condition with one of these asks whether the page stands in a frame. */
export const FRAMES = /^(?:window\.|self\.)?(?:top|parent|frameElement)\b/;
export const KEYWORDS = new Set(
  'var let const return new else typeof void in of do case throw await default function'.split(' '),
);
export const CONDITIONS = new Set('if while for switch catch'.split(' '));
