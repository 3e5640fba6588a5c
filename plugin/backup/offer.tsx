// The lazy bundle behind the offer to restore.
import type { VNode } from "preact";
import { useState } from "preact/hooks";
import { problemsOf } from "../../web/engine/problems";
import type { diag } from "../../web/engine/wire.gen";
import { t } from "../../web/i18n";
import { Button } from "../../web/ui/button";
import { Diagnostics } from "../../web/ui/diagnostics";
import { mountable } from "../../web/ui/lazy";
import type { Leftover } from "./leftovers";
import "./offer.css";

export interface OfferProps {
  found: Leftover[];
  settle(wanted: Leftover[], unwanted: Leftover[]): Promise<void>;
  onClose(): void;
}

function Offer({ found, settle, onClose }: OfferProps): VNode {
  const [unwanted, setUnwanted] = useState<Leftover[]>([]);
  const [busy, setBusy] = useState(false);
  const [problems, setProblems] = useState<diag.Diagnostic[]>([]);
  const wanted = found.filter((file: Leftover) => !unwanted.includes(file));
  const toggle = (file: Leftover): void =>
    setUnwanted(unwanted.includes(file) ? unwanted.filter((other) => other !== file) : [...unwanted, file]);
  const confirm = (): void => {
    setBusy(true);
    settle(wanted, unwanted).then(onClose, (error: unknown) => {
      setProblems(problemsOf(error));
      setBusy(false);
    });
  };
  return (
    <div class="copilot-form">
      <div class="copilot-modal__body copilot-restore">
        <p>
          {t(
            "These files were in an earlier installation. Restoring overwrites nothing. The backup of a file that you untick is deleted.",
            "这些文件来自之前的安装。恢复不会覆盖任何现有文件；未勾选的文件，其备份将被删除。",
          )}
        </p>
        <label>
          <input
            type="checkbox"
            checked={unwanted.length === 0}
            onChange={() => setUnwanted(unwanted.length === 0 ? found : [])}
          />
          <b>{t("All files", "全部文件")}</b>
        </label>
        {found.map((file: Leftover) => (
          <label key={`${file.mark}/${file.path}`}>
            <input type="checkbox" checked={!unwanted.includes(file)} onChange={() => toggle(file)} />
            {file.path}
          </label>
        ))}
      </div>
      <Diagnostics list={problems} />
      <footer class="copilot-actions">
        <Button onClick={onClose}>{t("Later", "以后再说")}</Button>
        <Button look="primary" disabled={busy} onClick={confirm}>
          {wanted.length > 0
            ? t(`Restore (${wanted.length})`, `恢复（${wanted.length}）`)
            : t("Delete the backup", "删除备份")}
        </Button>
      </footer>
    </div>
  );
}

export default mountable(Offer);
