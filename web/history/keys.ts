import type { model } from "../engine/wire.gen";

const HIDDEN = "[key]";
/** A shorter key may be an ordinary word or number, or a piece of one. */
const LONG_KEY = 12;
const NAMES_A_KEY = /key|token|secret|auth|pass|sig/i;
const SCHEME = /^\w+ +(?=\S+$)/;

export type Keyed = Pick<model.Endpoint, "apiKey" | "headers">;

/** An endpoint's key, and those of its headers that may be one. */
export function keysOf({ apiKey = "", headers }: Keyed): string[] {
  const inHeaders = Object.entries(headers ?? {}).flatMap(([name, value]) => {
    if (NAMES_A_KEY.test(name)) return value.replace(SCHEME, "");
    return value.length >= LONG_KEY ? value : [];
  });
  return [apiKey, ...inHeaders];
}

/** Replaces keys in any text. One that reads as a word or number is left to the engine, which knows what a server said. */
export function keyHider(keys: string[]): (text: string) => string {
  const patterns = keys
    .map((key: string) => key.trim().replace(/^Bearer +/, ""))
    .filter((key: string) => key.length >= LONG_KEY || /^sk-.|^(?=.*\d)(?=.*[a-z]).{4}/i.test(key))
    .sort((a, b) => b.length - a.length)
    .map((key: string) => {
      const literal = key.replace(/[^\w]/g, "\\$&");
      return key.length >= LONG_KEY ? literal : `${/^\w/.test(key) ? "\\b" : ""}${literal}(?!\\w)`;
    });
  const anyKey = new RegExp(patterns.join("|"), "g");
  return (text: string) => (patterns.length > 0 ? text.replace(anyKey, HIDDEN) : text);
}
