// The formats of chat services' webhooks, and their ways of saying no.
import { webAddress } from "../address";
import { causeText } from "../engine/causes";
import { t } from "../i18n";
import type { MonitorSettings } from "../storage/settings";
import { isRecord } from "../storage/versioned";
import { sign } from "./hmac";

export { setLanguage } from "../i18n";

/** Posts JSON. It rejects, without naming the address, when no answer comes. */
export type Post = (address: string, json: object) => Promise<{ status: number; body: string }>;

type Service = "feishu" | "dingtalk" | "wecom" | "slack";

/** Told by the path, since each also has other hosts: Lark, or a company's own. */
const PATHS: [Service, RegExp][] = [
  ["feishu", /\/open-apis\/bot\/v2\/hook\//],
  ["dingtalk", /\/robot\/send\/?$/],
  ["wecom", /\/cgi-bin\/webhook\/send\/?$/],
];
/** Feishu's codes for a wrong signature and a missing keyword, and DingTalk's for either. */
const SECURITY_CODES = [19021, 19024, 310000];
const LONGEST_CAUSE = 300;

/** Undefined for what is no web address. */
export function serviceAt(address: string): Service | undefined {
  const url = webAddress(address);
  return url && (PATHS.find(([, path]) => path.test(url.pathname))?.[0] ?? "slack");
}

/** Posts plain text in the service's format. A rejection never names the address, which is a secret. */
export async function sendToWebhook(post: Post, settings: MonitorSettings, message: string): Promise<void> {
  const failed = (cause: string): Error => new Error(t(`The webhook failed: ${cause}`, `Webhook 发送失败：${cause}`));
  const service = serviceAt(settings.webhook);
  if (!service) throw failed(t("its address is not an http(s) URL", "地址不是 http(s) 网址"));
  const { status, body } = await deliver(post, service, settings, message).catch((error: Error) => {
    throw failed(causeText(error.message));
  });
  const cause = refusal(service, status, body);
  if (cause) throw failed(withoutSecrets(cause, settings.webhook).slice(0, LONGEST_CAUSE));
}

async function deliver(
  post: Post,
  service: Service,
  { webhook, signingSecret }: MonitorSettings,
  message: string,
): ReturnType<Post> {
  // Otherwise a skill named <!channel>, <@all> or <at user_id="all"> would call everyone.
  if (service === "slack") {
    const text = message.replaceAll("&", "&amp;").replaceAll("<", "&lt;").replaceAll(">", "&gt;");
    return post(webhook, { text });
  }
  const text = message.replaceAll("<", "‹").replaceAll(">", "›");
  if (service === "feishu") {
    const timestamp = `${Math.floor(Date.now() / 1000)}`;
    const signature = signingSecret && { timestamp, sign: await sign(`${timestamp}\n${signingSecret}`, "") };
    return post(webhook, { ...signature, msg_type: "text", content: { text } });
  }
  const url = new URL(webhook);
  if (service === "dingtalk" && signingSecret) {
    const timestamp = `${Date.now()}`;
    url.searchParams.set("timestamp", timestamp);
    url.searchParams.set("sign", await sign(signingSecret, `${timestamp}\n${signingSecret}`));
  }
  return post(url.href, { msgtype: "text", text: { content: text } });
}

/** Why the message did not arrive. The three bots say so under status 200, and so may a relay to one. */
function refusal(service: Service, status: number, body: string): string | undefined {
  const reply = parse(body);
  const code = Number(reply.errcode ?? reply.code ?? reply.StatusCode ?? Number.NaN);
  const words = [reply.errmsg, reply.msg, reply.StatusMessage, reply.error, reply.message].find(
    (field: unknown) => typeof field === "string",
  );
  const because = words ? ` (${words})` : "";
  if (code && !(service === "slack" && isSuccess(code))) {
    const advice = t(
      'Enter the bot\'s signing secret, or add "Copilot" to its keywords.',
      "请填写机器人的签名密钥，或在它的自定义关键词中加上“Copilot”。",
    );
    return `${t("code", "错误码")} ${code}${because}${SECURITY_CODES.includes(code) ? t(`. ${advice}`, `。${advice}`) : ""}`;
  }
  // Slack answers with a word such as no_service. A whole error page is no help.
  if (!isSuccess(status)) return `HTTP ${status}${/^[\w ]{1,60}$/.test(body) ? ` (${body})` : because}`;
  if (reply.ok === false || reply.success === false) return t("refused", "被拒绝") + because;
  if (service !== "slack" && code !== 0) return t("the answer is not the bot's", "应答不是来自机器人");
  return undefined;
}

function isSuccess(status: number): boolean {
  return status >= 200 && status < 300;
}

function parse(body: string): Record<string, unknown> {
  try {
    const reply: unknown = JSON.parse(body);
    return isRecord(reply) ? reply : {};
  } catch {
    return {};
  }
}

/** A service may quote the token that it refused. */
function withoutSecrets(text: string, address: string): string {
  const { pathname, searchParams } = new URL(address);
  const tokens = [pathname.split("/").pop() ?? "", ...searchParams.values()].filter((token) => token.length > 5);
  return tokens.reduce((rest: string, token: string) => rest.replaceAll(token, "…"), text);
}
