import { getBackend, saveExportFile } from "siyuan";
import { offerDownload } from "../../web/studio/files/download";
import { kernelFiles } from "../siyuan/files";

declare module "siyuan" {
  /** SiYuan 3.7.3 has it, and its published types do not. */
  export function saveExportFile(uri: string): Promise<unknown>;
}

/** The apps' WebViews download no blob: link. They save a file from the kernel's export folder. */
export async function saveFile(name: string, bytes: Uint8Array): Promise<void> {
  if (!["android", "ios", "harmony"].includes(getBackend())) return offerDownload(name, bytes);
  await kernelFiles("/temp/export/copilot").write(name, bytes);
  await saveExportFile(`/export/copilot/${encodeURIComponent(name)}`);
}
