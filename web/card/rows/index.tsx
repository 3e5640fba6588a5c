// The lazy bundle behind the card's table.
import type { VNode } from "preact";
import { t } from "../../i18n";
import type { Run } from "../../runs/run";
import { Button } from "../../ui/button";
import { useChanges } from "../../ui/hooks";
import { mountable } from "../../ui/lazy";
import { RowsTable } from "./table";

function RowsReview({ run }: { run: Run }): VNode | null {
  useChanges(run);
  const rows = run.offer?.rows;
  if (!rows) return null;
  const matched = rows.database.id && !rows.new && !run.state.filled && run.subject === run.newest;
  return (
    <fieldset class="copilot-rows__review" disabled={run.phase === "placing"}>
      <RowsTable proposal={rows} onChange={(corrected) => run.correct(corrected)}>
        {matched && <Button onClick={() => run.rematch()}>{t("Match columns again", "重新匹配列")}</Button>}
      </RowsTable>
    </fieldset>
  );
}

export default mountable(RowsReview);
