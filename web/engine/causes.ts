import { t } from "../i18n";

const PHRASES: [RegExp, string][] = [
  [/Failed to fetch|Load failed|NetworkError/, "请求没有得到响应"],
  [/connection refused|actively refused/, "连接被拒绝"],
  [/no such host/, "找不到该主机"],
  [/timeout|timed out|deadline exceeded/i, "等待超时"],
  [/x509|certificate/, "证书无效"],
  [/quota/i, "浏览器的存储空间已满"],
  [/out of memory/i, "内存不足"],
  [/in JSON at|valid JSON|JSON input|JSON.parse/i, "不是有效的 JSON"],
  [/did not load/, "文件加载失败"],
  [/no reply|no response/, "没有回应"],
  [/was ended/, "工作线程被终止"],
];

/** What the browser, the kernel or a worker said, for the user. In Chinese, words with no translation are a quotation. */
export function causeText(said: string): string {
  if (/[\u4e00-\u9fff]/.test(said) || !/[a-z] [a-z]/i.test(said)) return said;
  return t(said, PHRASES.find(([pattern]) => pattern.test(said))?.[1] ?? `原文“${said}”`);
}
