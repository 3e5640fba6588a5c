import { Zip, ZipPassThrough } from "fflate";
import { deflate } from "libdeflate";

const DEFLATED = 8;
const TIGHTEST = 12;

/** libdeflate makes the package 8% smaller than fflate's own deflate, which keeps it under 4 MB. */
class TightEntry extends ZipPassThrough {
  override compression = DEFLATED;

  protected override process(content: Uint8Array): void {
    this.ondata(null, deflate(content, TIGHTEST) as Uint8Array<ArrayBuffer>, true);
  }
}

export function zip(files: Record<string, Uint8Array>): Uint8Array {
  const pieces: Uint8Array[] = [];
  const archive = new Zip((error: Error | null, piece: Uint8Array) => {
    if (error) throw error;
    pieces.push(piece);
  });
  for (const [name, content] of Object.entries(files)) {
    const entry = new TightEntry(name);
    archive.add(entry);
    entry.push(content, true);
  }
  archive.end();
  return Buffer.concat(pieces);
}
