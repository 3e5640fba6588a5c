/** web/build/bundle.ts replaces this with a hash of the build. SiYuan's own caching would serve a stale file. */
export const VERSION = "__ASSET_VERSION__";

/** The address of a file of the build, given the address of their folder. */
export function assetURL(base: string, name: string): string {
  return new URL(`${base}${name}?v=${VERSION}`, location.href).href;
}

/** Reads the file whole, since compiling wasm from a stream crashes the window in Electron 42.4. */
export async function fetchAsset(base: string, name: string): Promise<ArrayBuffer> {
  const response = await fetch(assetURL(base, name));
  if (!response.ok) throw new Error(`HTTP ${response.status}`);
  return response.arrayBuffer();
}
