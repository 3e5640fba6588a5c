// Fetches a subscription's zip, and says in plain words why it cannot.
import { sha256 } from "@noble/hashes/sha2.js";
import { webAddress } from "../../address";
import { causeText } from "../../engine/causes";
import { t } from "../../i18n";
import { isWebPage, toBase64, toBytes } from "../files/bytes";
import type { Get, Reply } from "../files/get";
import { below, type Tree, topFolderOf } from "../files/package";
import { escaping, isZip, type Limits, partsOf, tooLarge, unzip } from "../files/zip";
import { type Candidate, candidatesOf } from "./address";

export const REPOSITORY_LIMITS: Limits = { packed: 20 << 20, unpacked: 60 << 20, entries: 10_000 };
const MOST_REDIRECTS = 5;

export interface Source {
  address: string;
  token?: string;
  /** The candidate that answered the last time. */
  archive?: string;
}

/** A repository as it was downloaded. */
export interface Download {
  tree: Tree;
  /** The one folder that held all of it, if any. */
  top: string;
  /** The folder whose skills the address asked for. */
  folder: string;
  archive: string;
  dated: number;
  etag?: string;
}

/** Resolves to undefined if the zip still has that ETag. */
export async function download(
  get: Get,
  { address, token, archive }: Source,
  signal: AbortSignal,
  etag?: string,
): Promise<Download | undefined> {
  const all = candidatesOf(address, Boolean(token));
  const known = all.filter(({ url }: Candidate) => url === archive);
  const refusals: Reply[] = [];
  for (const candidate of known.length > 0 ? known : all) {
    const reply = await follow(get, candidate, token, etag, signal);
    const { status, headers, body } = reply;
    if (status === 304 && etag) return undefined;
    const isContent = status === 200 || status === 206;
    const size = Number(headers["content-range"]?.split("/")[1]);
    if (isContent && (!body || body.length > REPOSITORY_LIMITS.packed || size > REPOSITORY_LIMITS.packed))
      throw tooLarge(REPOSITORY_LIMITS);
    if (isContent && body && isZip(body))
      return { ...unpackRepository(body), folder: candidate.folder, archive: candidate.url, etag: headers.etag };
    refusals.push(reply);
  }
  throw new Error(explain(new URL(address).host, refusals, Boolean(token)));
}

export function digestOf(tree: Tree): string {
  const hash = sha256.create();
  for (const [path, bytes] of [...tree].sort(([a], [b]) => (a < b ? -1 : 1)))
    hash.update(toBytes(`${path}\0${bytes.length}\0`)).update(bytes);
  return toBase64(hash.digest());
}

/** The token goes only to the origin of the first request. */
async function follow(
  get: Get,
  { url: first, tokenParameter }: Candidate,
  token: string | undefined,
  etag: string | undefined,
  signal: AbortSignal,
): Promise<Reply> {
  let url = new URL(first);
  const { origin } = url;
  if (token && tokenParameter) url.searchParams.set(tokenParameter, token);
  for (let redirects = 0; redirects <= MOST_REDIRECTS; redirects++) {
    // A server that honours the range sends no more of a huge file than it takes to refuse it.
    const headers: Record<string, string> = { accept: "*/*", range: `bytes=0-${REPOSITORY_LIMITS.packed}` };
    if (etag) headers["if-none-match"] = etag;
    if (token && !tokenParameter && url.origin === origin) headers.authorization = authorization(token);
    const { host, href } = url;
    const reply = await get(href, headers, REPOSITORY_LIMITS.packed + 1, signal).catch((error: Error) => {
      // The kernel's message quotes the address, and ends with the cause.
      const cause = error.message.replace(/^.*": /s, "").replaceAll(token || href, "…");
      throw new Error(
        /EOF|reset by peer/.test(cause)
          ? t(`The download from ${host} was cut short. Try again.`, `从 ${host} 的下载中途断开，请重试。`)
          : t(`${host} cannot be reached: ${cause}`, `无法连接 ${host}：${causeText(cause)}`),
      );
    });
    const next = reply.status >= 300 && reply.status < 400 && webAddress(reply.headers.location ?? "#", href);
    if (!next || !reply.headers.location) return reply;
    url = next;
  }
  throw new Error(t(`${url.host} redirects without end.`, `${url.host} 不断重定向。`));
}

const authorization = (token: string): string =>
  token.includes(":") ? `Basic ${toBase64(toBytes(token))}` : `Bearer ${token}`;

/** Of the answers to several guesses, the one that says the most. */
function explain(host: string, refusals: Reply[], hasToken: boolean): string {
  const answered = (...statuses: number[]): boolean => refusals.some(({ status }) => statuses.includes(status));
  const failure = refusals.find(({ status }) => status >= 500);
  const isLimited = answered(429) || refusals.some(({ headers }) => headers["x-ratelimit-remaining"] === "0");
  const access = hasToken
    ? t("Check that the token is valid, and may read this repository.", "请确认令牌有效，且有权读取该仓库。")
    : t("If it is private, or the host wants a login, give a token.", "如果是私有仓库，或该站点要求登录，请填写令牌。");
  const withAccess = (en: string, zh: string): string => t(`${en} ${access}`, zh + access);
  if (isLimited)
    return t(`${host} has had too many requests. Try again later.`, `${host} 限制了请求次数，请稍后再试。`);
  if (answered(401, 403)) return withAccess(`${host} refused access.`, `${host} 拒绝访问。`);
  if (failure)
    return t(
      `${host} answered HTTP ${failure.status}. Try again later.`,
      `${host} 返回 HTTP ${failure.status}，请稍后再试。`,
    );
  // The first guess at an unknown host is the repository's own page, which is no sign of a login.
  const contents = refusals.filter(({ status }, index) => status < 300 && (index > 0 || refusals.length === 1));
  if (contents.some(({ body }) => body && isWebPage(body))) {
    return withAccess(
      `${host} sent a web page, such as a login or a captcha, and no zip.`,
      `${host} 返回的是网页（如登录页或验证码），不是 zip。`,
    );
  }
  if (contents.length > 0) return t(`What ${host} sent is not a zip.`, `${host} 返回的内容不是 zip。`);
  if (answered(404))
    return withAccess(
      `${host} has no such repository, branch or file (404).`,
      `${host} 上没有这个仓库、分支或文件（404）。`,
    );
  return t(`${host} answered HTTP ${refusals.at(-1)?.status}.`, `${host} 返回 HTTP ${refusals.at(-1)?.status}。`);
}

export function unpackRepository(zip: Uint8Array): Pick<Download, "tree" | "top" | "dated"> {
  const { tree, dated } = unzip(zip, REPOSITORY_LIMITS, place);
  const lone = topFolderOf(tree);
  // A lone skills/ is part of the layout, unless it is a whole repository of that name.
  const isWhole = [...tree.keys()].some((path: string) =>
    /^[a-z]+\/(skills\/|agents\/|docs\/|licen[sc]e(\.|$))/i.test(path),
  );
  const top = /^(skills|agents|_claude|_agents)$/.test(lone) && !isWhole ? "" : lone;
  return { dated, top, tree: below(top, tree) };
}

/** SiYuan syncs nothing hidden, so the two hidden folders that hold skills get names that show. */
export const visiblePath = (path: string): string => path.replace(/(^|\/)\.(claude|agents)(?=\/|$)/g, "$1_$2");

/** Other names that some system cannot hold are refused only if their files are taken. */
function place(name: string): string | undefined {
  const parts = partsOf(name);
  if (parts.includes("..") || parts.includes("") || /^[a-z]:/i.test(name)) throw escaping(name);
  const path = visiblePath(parts.join("/"));
  return /(^|\/)(\.|(__MACOSX|node_modules)\/)/.test(path) ? undefined : path;
}
