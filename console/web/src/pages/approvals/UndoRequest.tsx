import { useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Fact, Facts } from "../../ui/layout";
import { Loaded, Notice } from "../../ui/states";
import { Code, Time } from "../../ui/values";
import { ImportedDays, ImportedFile, importKinds } from "../imports/cells";

interface Content {
  import: number;
  repairs_without_evidence: string[];
  published_journals: number[];
}

const contentOf = (approval: Api["Approval"]) => JSON.parse(approval.content) as Content;

/** The import that a request of the kind `undo` is about. */
export function ImportToUndo({ approval }: { approval: Api["Approval"] }) {
  const id = contentOf(approval).import;
  const query = useQuery({
    queryKey: ["import", id],
    queryFn: () => answer(api.GET("/api/imports/{id}", { params: { path: { id } } })),
  });
  return (
    <Loaded query={query}>
      {(input) => (
        <>
          <Facts>
            <Fact name={t("Import")}>{importKinds.name(input.kind)}</Fact>
            <Fact name={input.kind === "BANK" ? t("Bank") : t("Channel")}>
              {input.kind === "BANK" ? input.source : input.channel}
            </Fact>
            <Fact name={t("Days")}>
              <ImportedDays input={input} />
            </Fact>
            <Fact name={t("Who")}>
              {input.imported_by} · <Time value={input.imported_at} channel={input.channel} />
            </Fact>
          </Facts>
          {input.file && <ImportedFile input={input} />}
        </>
      )}
    </Loaded>
  );
}

export function UndoWarning({ approval }: { approval: Api["Approval"] }) {
  const { repairs_without_evidence: repairs, published_journals: journals } = contentOf(approval);
  if (repairs.length + journals.length === 0) return null;
  return (
    <Notice tone="warn" title={t("This cannot be taken back")}>
      {repairs.map((number) => (
        <p key={number}>
          {t("A repair was sent:")} <Code value={number} />
        </p>
      ))}
      {journals.length > 0 && (
        <p>{t("{count} journal was published.|{count} journals were published.", { count: journals.length })}</p>
      )}
      <p>{t("The undo does not reverse these. Someone must look at each.")}</p>
    </Notice>
  );
}
