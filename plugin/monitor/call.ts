import { t } from "../../web/i18n";

/** Posts to `/api/ENDPOINT` and resolves to the reply's data. */
export async function call<Data>(endpoint: string, body: object): Promise<Data> {
  const reply: { code: number; msg: string; data: Data } = await fetch(`/api/${endpoint}`, {
    method: "POST",
    body: JSON.stringify(body),
  })
    .then((response: Response) => response.json())
    .catch(() => ({ code: -1, msg: t("SiYuan's kernel does not answer", "思源内核没有响应") }));
  if (reply.code !== 0) throw new Error(reply.msg);
  return reply.data;
}
