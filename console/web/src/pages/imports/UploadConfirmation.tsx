import { useState } from "react";
import { Link } from "wouter";

import { withQuery } from "../../addresses";
import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { useChange } from "../../api/useChange";
import { t } from "../../i18n";
import { addDays } from "../../i18n/format";
import { Reason, submitTo } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { Notice, Problem } from "../../ui/states";
import type { Target } from "./sources";
import { Sentences } from "./UploadEffects";
import { countSentences } from "./uploadSentences";

interface Previewed {
  id: number;
  target: Target;
  options: Api["UploadOptions"];
  digest: string;
  effects: Api["UploadEffects"];
}

export interface Confirmed {
  previewed: Previewed;
  outcome: Api["UploadOutcome"];
}

export const UploadWarnings = ({ replaces, repairs }: { replaces: boolean; repairs: boolean }) => (
  <>
    {replaces && (
      <Notice tone="warn">
        {t(
          "The file counts as right, even where it takes most of a day away, seems to be of other days, or contradicts earlier files.",
        )}
      </Notice>
    )}
    {repairs && (
      <Notice tone="warn" title={t("This can lead to automatic repairs")}>
        {t("On days that allow repairs, Reckon may then ask the payment service to book or release money.")}
      </Notice>
    )}
  </>
);

export function UploadConfirmation({
  previewed,
  channelRepairs,
  done,
}: {
  previewed: Previewed;
  channelRepairs: boolean;
  done: (confirmed: Confirmed) => void;
}) {
  const { id, digest, options, effects } = previewed;
  const [grew, setGrew] = useState(false);
  const change = useChange(
    (reason: string | undefined) =>
      answer(api.POST("/api/uploads/{id}/confirm", { params: { path: { id } }, body: { digest, reason } })),
    (outcome) => (outcome.result === "NEEDS_REASON" ? setGrew(true) : done({ previewed, outcome })),
  );
  const takesTwo = effects.takes_two_people || grew;
  return (
    <Card title={t("Confirm")}>
      <form className="stack" onSubmit={submitTo(({ text }) => change.mutate(text("reason") || undefined))}>
        {grew && (
          <Notice tone="bad" title={t("Nothing was imported")}>
            {t("Since the dry run, there are more open differences that it clears.")}
          </Notice>
        )}
        <UploadWarnings replaces={options.replace ?? false} repairs={effects.may_lead_to_repairs} />
        {!effects.may_lead_to_repairs && (
          <p>{effects.statement ? t("Its days are run without repairs.") : t("No repair follows from this.")}</p>
        )}
        {effects.statement && channelRepairs && !effects.may_lead_to_repairs && (
          <p className="muted">
            {t("A difference that it opens on a nearby day may still be repaired, if that day allows repairs.")}
          </p>
        )}
        {takesTwo && (
          <>
            <Notice tone="brand">
              {effects.statement
                ? t("This could clear more than the write-off limit, so it takes a second person.")
                : t("This clears more than the write-off limit, so it takes a second person.")}
            </Notice>
            <Reason />
          </>
        )}
        <Problem error={change.error} />
        <div className="row">
          <button className="primary" disabled={change.isPending}>
            {takesTwo ? t("Request approval") : t("Import the file")}
          </button>
          {change.isPending && (
            <span className="muted" role="status">
              {t("A large file can take some minutes…")}
            </span>
          )}
        </div>
      </form>
    </Card>
  );
}

/** At most the last year of them, as that page takes no more. */
function daysAddress({ target, options, effects }: Previewed) {
  const rows = effects.records?.rows ?? effects.statement?.days ?? [];
  const days = [options.from, options.to, ...rows.map(({ date }) => date)].filter((day) => day !== undefined).sort();
  const to = days.at(-1);
  return withQuery("/runs", { ...target, from: to && [days[0], addDays(to, -365)].sort()[1], to });
}

export function UploadResult({ previewed, outcome, again }: Confirmed & { again: () => void }) {
  const { target, options, effects } = previewed;
  const another = <button onClick={again}>{t("Upload another file")}</button>;
  if (!outcome.counts) {
    return (
      <>
        <Notice tone="brand" title={t("Nothing happens until a second person approves.")}>
          <Link href="/approvals">{t("See the request")}</Link>
        </Notice>
        <div className="row">{another}</div>
      </>
    );
  }
  const sentences = countSentences(options.kind, outcome.counts);
  const { repeated } = outcome.counts;
  const judging = {
    RECORDS: t("Days that were run are judged again."),
    STATEMENT: t("Its days are being run."),
    BANK: t("The payouts are judged again."),
  };
  return (
    <>
      {!repeated && <Notice tone="good" title={t("The file is imported")} />}
      {sentences.join() !== countSentences(options.kind, effects.counts).join() && (
        <Notice tone="warn">{t("Things changed after the preview. What follows is what counts.")}</Notice>
      )}
      <Card title={t("What it did")}>
        <Sentences of={sentences} />
        {!outcome.is_being_judged && (
          <Notice tone="warn">{t("The results could not be judged again yet. The next run does that.")}</Notice>
        )}
        {outcome.is_being_judged && (!repeated || options.repair) && <p>{judging[options.kind]}</p>}
        <div className="row">
          <Link className="button" href={target.bank ? "/payouts" : daysAddress(previewed)}>
            {target.bank ? t("See the payouts") : t("See the days")}
          </Link>
          <Link className="button" href={withQuery("/imports", { ...target })}>
            {t("See the imports")}
          </Link>
          {another}
        </div>
      </Card>
    </>
  );
}
