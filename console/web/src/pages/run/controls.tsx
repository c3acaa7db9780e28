import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { stages } from "../../i18n/terms";
import { FormButton, FormDialog } from "../../ui/dialogs";
import { toast } from "../../ui/toast";

interface Day {
  channel: string;
  date: string;
}

/** With neither, the run goes on from where it failed. */
export interface RetryTarget {
  stage?: Api["Stage"];
  shard?: number;
}

export interface RunProps {
  run: Api["Run"];
  /** Absent when this person cannot retry now. */
  retry?: (target: RetryTarget) => void;
}

export function retryTitle({ stage, shard }: RetryTarget) {
  if (shard !== undefined) return t("Retry shard {shard}", { shard });
  return stage ? t("Retry from “{stage}”", { stage: stages.name(stage) }) : t("Retry the run");
}

export const RetryDialog = ({ day, target, close }: { day: Day; target: RetryTarget; close: () => void }) => (
  <FormDialog
    title={retryTitle(target)}
    confirm={t("Retry")}
    close={close}
    send={() => answer(api.POST("/api/runs/{channel}/{date}/retry", { params: { path: day }, body: target }))}
  >
    <p>
      {Object.keys(target).length
        ? t("This and all later stages run again.")
        : t("What has succeeded is not done again.")}{" "}
      {t("People's decisions stand, and nothing is repaired twice.")}
    </p>
  </FormDialog>
);

export const CancelRun = ({ day }: { day: Day }) => (
  <FormButton
    title={t("Cancel the run")}
    dangerous
    send={() => answer(api.POST("/api/runs/{channel}/{date}/cancel", { params: { path: day }, body: {} }))}
    done={() => toast(t("The run is being stopped."))}
  >
    <p>{t("It can be retried later. A repair that has been sent is still followed to its end.")}</p>
  </FormButton>
);
