import { expect, onTestFinished, test } from "vitest";
import { SettingsStore } from "../storage/settings";
import { Folder } from "../tests/folder";
import { startWebhook } from "../tests/webhook";
import { pageHealthHost } from "./host";
import { Monitor } from "./monitor";

const MESSAGE = 'Copilot：/<at user_id="all">待办 & more';

/** Resolves to the problem that the user is shown, if any. */
async function send(monitor: object, host = {}) {
  const folder = new Folder({ "settings.json": JSON.stringify({ version: 1, monitor }) });
  const settings = new SettingsStore(folder);
  await settings.load();
  const sender = new Monitor(folder, settings, { ...pageHealthHost({ status() {} }), ...host });
  await sender.callWebhook(MESSAGE);
  return sender.problems.webhook;
}

async function start(security?: Parameters<typeof startWebhook>[0]) {
  const server = await startWebhook(security);
  onTestFinished(server.close);
  return server;
}

test.each([
  ["feishu", "code 19001 (incoming webhook access token invalid)"],
  ["dingtalk", "code 300005 (token is not exist)"],
  ["wecom", "code 93000 (invalid webhook url …)"],
] as const)("%s gets plain text, and its refusal under status 200 is a failure", async (service, refusal) => {
  const server = await start({ keyword: "Copilot" });
  expect(await send({ webhook: server[service] })).toBeUndefined();
  expect(server.texts).toEqual(['Copilot：/‹at user_id="all"›待办 & more']);
  expect(await send({ webhook: `${server[service]}-revoked` })).toBe(`The webhook failed: ${refusal}`);
});

test.each(["feishu", "dingtalk"] as const)("%s's security settings are met, or explained", async (service) => {
  const [signed, choosy] = [await start({ secret: "SEC密钥" }), await start({ keyword: "报警" })];
  expect(await send({ webhook: signed[service], signingSecret: "wrong" })).toMatch(/\(sign .*signing secret/);
  expect(await send({ webhook: choosy[service] })).toMatch(/\(key ?words .*add "Copilot"/i);
  expect(await send({ webhook: signed[service], signingSecret: "SEC密钥" })).toBeUndefined();
  expect([signed.texts.length, choosy.texts.length]).toEqual([1, 0]);
});

test.each([
  ["/hook", "", undefined],
  ["/hook", "1", undefined],
  ["/hook", '{"code":200,"msg":"sent"}', undefined],
  ["/hook", '{"ok":false,"error":"channel_not_found"}', "refused (channel_not_found)"],
  ["/hook", '{"errcode":40008,"errmsg":"invalid message type"}', "code 40008 (invalid message type)"],
  ["/open-apis/bot/v2/hook/x", '{"StatusCode":0,"StatusMessage":"success"}', undefined],
  ["/robot/send", "<html>Log in to this network</html>", "the answer is not the bot's"],
])("%s answers %s under status 200", async (path, body, cause) => {
  const problem = await send({ webhook: `https://hook.test${path}` }, { post: async () => ({ status: 200, body }) });
  expect(problem).toBe(cause && `The webhook failed: ${cause}`);
});
