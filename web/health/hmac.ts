// Web Crypto would not do: browsers withhold it over plain HTTP from another machine.
import { hmac } from "@noble/hashes/hmac.js";
import { sha256 } from "@noble/hashes/sha2.js";
import { utf8ToBytes } from "@noble/hashes/utils.js";

/** HMAC-SHA256, in Base64. */
export async function sign(key: string, text: string): Promise<string> {
  return btoa(String.fromCharCode(...hmac(sha256, utf8ToBytes(key), utf8ToBytes(text))));
}
