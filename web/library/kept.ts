// The list of skills from the last start. It is only a cache: a file that is damaged or of another build counts as none.
import { VERSION } from "../engine/assets";
import type { skill } from "../engine/wire.gen";

/** A file can be replaced by one with the same time, so after this long a start reads them all again. */
const TRUSTED_MS = 24 * 60 * 60 * 1000;

interface Stored {
  build: string;
  /** When every file was last read. */
  readAt: number;
  checksum: number;
  skills: skill.Summary[];
}

export class KeptList {
  readonly skills: skill.Summary[] = [];
  private readAt = Date.now();
  private stored: number | undefined;

  constructor(
    bytes: Uint8Array | undefined,
    private readonly write: (content: string) => Promise<void>,
  ) {
    const found = parse(bytes);
    if (!found) return;
    const age = this.readAt - found.readAt;
    if (age >= 0 && age < TRUSTED_MS) {
      this.skills = found.skills;
      this.readAt = found.readAt;
      this.stored = found.checksum;
    } else this.skills = found.skills.map((one: skill.Summary) => ({ ...one, stamp: undefined }));
  }

  /** Writes only a list that has changed, since each write puts off SiYuan's next sync. A failure costs only the next start's speed. */
  keep(skills: skill.Summary[]): void {
    const checksum = checksumOf(skills);
    if (checksum === this.stored) return;
    this.stored = checksum;
    const stored: Stored = { build: VERSION, readAt: this.readAt, checksum, skills };
    this.write(JSON.stringify(stored)).catch(() => {});
  }
}

function parse(bytes: Uint8Array | undefined): Stored | undefined {
  try {
    const stored: Stored = JSON.parse(new TextDecoder().decode(bytes));
    return stored.build === VERSION && stored.checksum === checksumOf(stored.skills) ? stored : undefined;
  } catch {
    return undefined;
  }
}

/** FNV-1a, since a page that is not served over HTTPS has no `crypto.subtle`. */
function checksumOf(skills: skill.Summary[]): number {
  const text = JSON.stringify(skills);
  let hash = 0x811c9dc5;
  for (let i = 0; i < text.length; i++) hash = Math.imul(hash ^ text.charCodeAt(i), 0x01000193);
  return hash;
}
