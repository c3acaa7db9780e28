import { useQuery } from "@tanstack/react-query";
import { useState } from "react";
import { Link } from "wouter";

import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { useChange } from "../../api/useChange";
import { t } from "../../i18n";
import { Dialog } from "../../ui/dialogs";
import { Checkbox, Reason, submitTo } from "../../ui/fields";
import { Loaded, Notice, Problem } from "../../ui/states";
import { ImportedDays, importKinds, type ImportProps } from "./cells";
import { Effects, Irreversibles, irreversiblesOf, sentencesOf } from "./Effects";

type Outcome = Api["UndoOutcome"];

/** The tick vouches only for what was shown. If more has become irreversible since, nothing is undone. */
function undo(id: number, reason: string, shown: Outcome) {
  const body = { reason, confirmed: irreversiblesOf(shown).length };
  return answer(api.POST("/api/imports/{id}/undo", { params: { path: { id } }, body }));
}

const gistOf = (outcome: Outcome) =>
  JSON.stringify([sentencesOf(outcome), irreversiblesOf(outcome), outcome.takes_two_people]);

function Result({ outcome, shown, close }: { outcome: Outcome; shown: Outcome; close: () => void }) {
  const done = outcome.result === "UNDONE";
  return (
    <>
      {done ? (
        <Notice tone="good" title={t("The import is undone")} />
      ) : (
        <Notice tone="brand" title={t("Nothing happens until a second person approves.")}>
          <Link href="/approvals">{t("See the request")}</Link>
        </Notice>
      )}
      {gistOf(outcome) !== gistOf(shown) && (
        <Notice tone="warn">{t("Things changed after the preview. What follows is what counts.")}</Notice>
      )}
      <Effects title={done ? t("What it did") : t("What it will do once approved")} outcome={outcome} />
      <Irreversibles outcome={outcome} />
      <div className="row end">
        <button className="primary" onClick={close}>
          {t("Done")}
        </button>
      </div>
    </>
  );
}

function Step({ id, preview, close }: { id: number; preview: Outcome; close: () => void }) {
  const [shown, setShown] = useState(preview);
  const change = useChange(
    (reason: string) => undo(id, reason, shown),
    (outcome) => {
      if (outcome.result === "NEEDS_CONFIRMING") setShown(outcome);
    },
  );
  if (change.data && change.data.result !== "NEEDS_CONFIRMING")
    return <Result outcome={change.data} shown={shown} close={close} />;
  const irreversibles = irreversiblesOf(shown);
  return (
    <form className="stack" onSubmit={submitTo(({ text }) => change.mutate(text("reason")))}>
      {change.data && (
        <Notice tone="bad" title={t("Nothing was undone")}>
          {t("Since the preview, there is more that cannot be taken back. Please look again.")}
        </Notice>
      )}
      <Effects title={t("What it would do")} outcome={shown} />
      <Irreversibles outcome={shown} />
      {irreversibles.length > 0 && (
        <Checkbox key={irreversibles.join()} label={t("I know that these cannot be taken back")} required />
      )}
      {shown.takes_two_people && (
        <Notice tone="brand">{t("This clears more than the write-off limit, so it takes a second person.")}</Notice>
      )}
      <Reason />
      <Problem error={change.error} />
      <div className="row end">
        <button type="button" onClick={close}>
          {t("Back")}
        </button>
        <button className="danger" disabled={change.isPending}>
          {shown.takes_two_people ? t("Request approval") : t("Undo")}
        </button>
      </div>
    </form>
  );
}

export function UndoDialog({ input, close }: ImportProps & { close: () => void }) {
  const { id } = input;
  const preview = useQuery({
    queryKey: ["undo-preview", id],
    queryFn: () => answer(api.POST("/api/imports/{id}/preview-undo", { params: { path: { id } }, body: {} })),
    // Once for each opening: it costs as much as the undo, and must not change while it is being read.
    staleTime: "static",
    gcTime: 0,
  });
  return (
    <Dialog title={t("Undo import #{id}", { id: String(id) })} close={close}>
      <div className="stack">
        <p className="muted typed">
          {[importKinds.name(input.kind), input.file?.name].filter(Boolean).join(" · ")} ·{" "}
          <ImportedDays input={input} />
        </p>
        <Loaded query={preview}>{(loaded) => <Step id={id} preview={loaded} close={close} />}</Loaded>
      </div>
    </Dialog>
  );
}
