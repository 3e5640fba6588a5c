import { readFileSync } from "node:fs";
import type { Exchange } from "./model";

export const pictureFile = (name: string) => readFileSync(`wasm/internal/picture/testdata/${name}`);

/** The pictures that a request held. */
export function picturesIn({ body }: Exchange): Buffer[] {
  return [...JSON.stringify(body).matchAll(/;base64,([^"]+)/g)].map(([, data]) => Buffer.from(data, "base64"));
}
