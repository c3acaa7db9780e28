import { Link } from "wouter";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { useChange } from "../../api/useChange";
import { t } from "../../i18n";
import { say } from "../../i18n/words";
import { Notice } from "../../ui/states";
import { toast } from "../../ui/toast";
import { Time } from "../../ui/values";
import { wasStopped, type RunProps } from "./controls";
import { RowCounts } from "./Revisions";

const BackfillLink = ({ id }: { id: number }) => (
  <Link href={`/backfills/${id}`}>{t("Backfill {id}", { id: String(id) })}</Link>
);

function Waiting({ run, task }: RunProps & { task: Api["Task"] }) {
  const { channel, date } = run.summary;
  const operates = useSession().isAtLeast("operator");
  const look = useChange(
    () => answer(api.POST("/api/runs/{channel}/{date}/look", { params: { path: { channel, date } }, body: {} })),
    () => toast(t("The run is looking now.")),
  );
  const forRecords = task.stage === "snapshot";
  return (
    <Notice tone="warn" title={forRecords ? t("Waiting for our records") : t("Waiting for the statement")}>
      <p>{say(task.detail_words)}</p>
      {task.waits_until && (
        <p>
          {t("Waits until:")} <Time value={task.waits_until} channel={channel} /> ·{" "}
          {forRecords ? t("Then it goes on, and suspends the rows that it cannot judge.") : t("Then the run fails.")}
        </p>
      )}
      <p>
        {t("Last look:")} <Time value={task.started_at} channel={channel} />
      </p>
      {operates && (
        <button disabled={look.isPending} onClick={() => look.mutate()}>
          {t("Look now")}
        </button>
      )}
    </Notice>
  );
}

function Stopped({
  day: { channel, standing, stopped_at, stopped_by: name, backfill_id },
}: {
  day: Api["RunSummary"];
}) {
  const named = standing === "STOPPED" ? "{name} stopped this day's backfill" : "{name} cancelled this run";
  return (
    <Notice tone="neutral" title={name ? t(named, { name }) : t("This run was cancelled")}>
      <p className="row">
        <Time value={stopped_at} channel={channel} />
        {backfill_id !== null && <BackfillLink id={backfill_id} />}
      </p>
    </Notice>
  );
}

function Standing({ run }: RunProps) {
  const day = run.summary;
  const remark = say(day.remark_words);
  if (run.running) {
    const waiting = run.stages.find((task) => task.state === "WAITING" || task.waits_until);
    if (waiting) return <Waiting run={run} task={waiting} />;
    return (
      remark && (
        <Notice tone="busy">
          <p>{remark}</p>
        </Notice>
      )
    );
  }
  if (day.standing === "QUEUED" && day.backfill_id !== null) {
    return (
      <Notice tone="neutral" title={t("A backfill will run this day")}>
        <BackfillLink id={day.backfill_id} />
      </Notice>
    );
  }
  if (wasStopped(run)) return <Stopped day={day} />;
  if (day.state === "FAILED") {
    return (
      <Notice tone="bad" title={t("The run failed")}>
        <p>{remark}</p>
      </Notice>
    );
  }
  return (
    remark &&
    day.remark !== "empty day" && (
      <Notice tone="warn">
        <p>{remark}</p>
      </Notice>
    )
  );
}

/** What somebody who opens the day should know before its figures. */
export function Notices({ run }: RunProps) {
  const latest = run.revisions.at(-1);
  const operates = useSession().isAtLeast("operator");
  return (
    <>
      <Standing run={run} />
      {latest?.counts && run.revisions.length > 1 && (
        <Notice
          tone="neutral"
          title={t("Revision {number} has replaced an earlier statement", { number: latest.revision })}
        >
          <RowCounts revision={latest} day={run.summary} />
        </Notice>
      )}
      {run.repairs_on === false && (
        <Notice tone="neutral" title={t("Repairs are off for this day.")}>
          {operates && (
            <p>
              {run.running
                ? t("To turn them on, let this run end or cancel it. Then run the day with “Send repairs” ticked.")
                : t("To turn them on, press “Run this day” and tick “Send repairs”.")}
            </p>
          )}
        </Notice>
      )}
    </>
  );
}
