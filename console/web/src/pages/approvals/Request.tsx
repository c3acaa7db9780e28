import { Link } from "wouter";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { actions, approvalStates } from "../../i18n/terms";
import { vocabulary } from "../../i18n/vocabulary";
import { FormButton } from "../../ui/dialogs";
import { Reason } from "../../ui/fields";
import { toast } from "../../ui/toast";
import { Money, Quote, State } from "../../ui/values";
import { MembersToMatch } from "./MatchRequest";
import { BulkRequest } from "./BulkRequest";
import { ImportToUndo, UndoWarning } from "./UndoRequest";
import { FileToImport, UploadWarning } from "./UploadRequest";

const otherRequests = vocabulary({
  "publish-journal": "Publish a journal",
  "publish-journals": "Publish journals",
  "match-payout": "Match a payout by hand",
  "exclude-return": "Exclude a return from a payout",
  "accept-open": "Accept open differences",
  "undo-import": "Undo an import",
  "rebuild-channel": "Rebuild a channel",
  "import-upload": "Import a file",
});

function Decide({ approval }: { approval: Api["Approval"] }) {
  const { user, isAtLeast } = useSession();
  const params = { path: { id: approval.id } };
  const own = approval.requested_by === user.name;
  const subject = <p>{approval.summary}</p>;
  return (
    <div className="row">
      {own && <span className="muted">{t("Someone else must approve your request.")}</span>}
      {(own || isAtLeast("reviewer")) && (
        <FormButton
          title={own ? t("Withdraw") : t("Reject")}
          dangerous
          send={({ text }) =>
            answer(api.POST("/api/approvals/{id}/reject", { params, body: { reason: text("reason") } }))
          }
        >
          {subject}
          <Reason />
        </FormButton>
      )}
      {approval.can_approve && (
        <FormButton
          title={t("Approve")}
          primary
          send={({ text }) =>
            answer(
              api.POST("/api/approvals/{id}/approve", {
                params,
                body: { digest: approval.digest, reason: text("reason") },
              }),
            )
          }
          done={() => toast(t("Approved."))}
        >
          {subject}
          {approval.kind === "undo" && <UndoWarning approval={approval} />}
          {approval.kind === "upload" && <UploadWarning approval={approval} />}
          <p className="muted">
            {approval.kind === "bulk"
              ? t("Your approval covers exactly these differences. Any that changes first is skipped.")
              : t("Your approval carries out exactly this, at once.")}
          </p>
          <Reason label={t("Remark")} required={false} />
        </FormButton>
      )}
    </div>
  );
}

/** A request for a second person's approval. */
export function Request({ approval }: { approval: Api["Approval"] }) {
  const { channel, diff_id, decided_by } = approval;
  return (
    <article className="card" aria-label={approval.summary}>
      <header>
        <div className="row">
          <h2>
            {(otherRequests.codes.some((code) => code === approval.action) ? otherRequests : actions).name(
              approval.action,
            )}{" "}
            {approval.amount && <Money value={approval.amount} />}
          </h2>
          <State of={approvalStates} code={approval.state} />
          {diff_id && (
            <Link href={`/diffs/${diff_id}`}>
              {t("Difference")} #{diff_id}
            </Link>
          )}
        </div>
        {approval.state === "PENDING" && <Decide approval={approval} />}
      </header>
      <p className="muted">{approval.summary}</p>
      {approval.kind === "undo" && (
        <>
          <ImportToUndo approval={approval} />
          <UndoWarning approval={approval} />
        </>
      )}
      {approval.action === "match" && <MembersToMatch approval={approval} />}
      {approval.kind === "upload" && <FileToImport approval={approval} />}
      {approval.kind === "bulk" && <BulkRequest approval={approval} />}
      <Quote text={approval.reason} by={approval.requested_by} at={approval.requested_at} channel={channel} />
      {decided_by && (
        <Quote
          text={approval.decision_reason || approvalStates.name(approval.state)}
          by={decided_by}
          at={approval.decided_at}
          channel={channel}
        />
      )}
      <details>
        <summary>{t("The exact content")}</summary>
        <pre>{`${approval.content}\n\nSHA-256 ${approval.digest}`}</pre>
      </details>
    </article>
  );
}
