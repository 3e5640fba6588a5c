import { type UnzipFileInfo, unzipSync } from "fflate";

const MAX_UNPACKED = 32 << 20;

/** The files of an archive that the kernel made, as far as they fit in the limit. The engine fetches any other alone. */
export async function unzip(archive: Uint8Array): Promise<[string, Uint8Array][]> {
  let room = MAX_UNPACKED;
  const fits = ({ originalSize }: UnzipFileInfo): boolean => {
    if (originalSize > room) return false;
    room -= originalSize;
    return true;
  };
  return Object.entries(unzipSync(archive, { filter: fits }));
}
