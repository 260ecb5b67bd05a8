import { Cookies } from '../http/cookies.js';
import { isWorthDraining } from '../http/exchange.js';
import { mediaOf } from '../http/media.js';
import { type HttpRequest, type HttpResponse, headerLines } from '../http/message.js';
import type { Scheduler } from '../http/scheduler.js';
import { fileExtensionOf, nameAndValue, parametersOf, pathOf } from '../url/parameters.js';
import { signalText } from './parser-input.js';

/** A template that turns into pages gets no more than this many needless HEADs. */
const MAX_CREDIT = 4;
const MAX_TEMPLATES = 1000;

interface FileTemplate {
  /** The first file, as a GET found it. */
  sample: { path: string; response: HttpResponse };
  /** Whether HEAD says the same of that file. */
  isHeadTrue?: Promise<boolean>;
  /** Goes up with each large file, and down with anything that took a GET as well. */
  credit: number;
}

/** Files go by their extension, wherever they lie. Other URLs go by their folder. */
function templateOf(path: string): string {
  const names = parametersOf(path).map((parameter) => nameAndValue(parameter)[0]);
  return `${fileExtensionOf(path) ?? pathOf(path).replace(/[^/]+\/?$|\d+/g, '*')}?${names}`;
}

/** True when the headers alone make the record. */
function isFile({ status, headers, failure }: HttpResponse): boolean {
  const { kind } = mediaOf(headers);
  return status === 200 && !failure && (kind === 'document' || kind === 'other');
}

/** All that a file's record is made from. Only a document has more than its type. */
function factsOf(response: HttpResponse): string {
  const { status, headers } = response;
  const { kind, type } = mediaOf(headers);
  const details = kind === 'document' ? [headers['content-length'], headers['last-modified'], headers.etag] : [];
  return JSON.stringify([status, type, details, signalText(response), 'set-cookie' in headers]);
}

const hasLength = ({ headers }: HttpResponse): boolean => Number(headers['content-length']) > 0;

/**
 * Hanging up on a large file costs a connection. So where a kind of URL has brought such files, this asks by HEAD
 * first. Only a plain yes is believed, and only from a server whose HEAD has agreed with its GET.
 */
export class Downloads {
  readonly #scheduler: Scheduler;
  readonly #templates = new Map<string, FileTemplate>();

  constructor(scheduler: Scheduler) {
    this.#scheduler = scheduler;
  }

  async get(request: HttpRequest): Promise<HttpResponse> {
    // A conditional request seldom brings a body.
    const template = this.#templates.size > 0 && !request.headers && this.#templates.get(templateOf(request.path));
    const head = template && template.credit > 0 ? await this.#askByHead(request, template) : undefined;
    const response = head ?? (await this.#scheduler.get(request));
    if (isFile(response) && !isWorthDraining(response.headers)) this.#noteLargeFile(request.path, response);
    return response;
  }

  async #askByHead(request: HttpRequest, template: FileTemplate): Promise<HttpResponse | undefined> {
    const { path, response: sample } = template.sample;
    template.isHeadTrue ??= this.#head({ ...request, path }).then((head) => factsOf(head) === factsOf(sample));
    if (!(await template.isHeadTrue)) return undefined;
    const head = await this.#head(request);
    if (isFile(head) && hasLength(head) === hasLength(sample)) {
      request.cookies?.keep(headerLines(head.headers, 'set-cookie'), request.origin + request.path);
      return head;
    }
    template.credit--;
    return undefined;
  }

  /** It leaves the visitor's cookies alone, since a GET may follow. */
  #head(request: HttpRequest): Promise<HttpResponse> {
    return this.#scheduler.get({ ...request, method: 'HEAD', read: 'none', cookies: new Cookies(request.cookies) }, 0);
  }

  #noteLargeFile(path: string, response: HttpResponse): void {
    const name = templateOf(path);
    const template = this.#templates.get(name);
    if (template) template.credit = Math.min(Math.max(template.credit, 0) + 1, MAX_CREDIT);
    else if (this.#templates.size < MAX_TEMPLATES) this.#templates.set(name, { sample: { path, response }, credit: 1 });
  }
}
