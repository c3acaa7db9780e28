import { useMutation } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { FileLink } from "../../ui/FileLink";
import { Fact, Facts } from "../../ui/layout";
import { Problem } from "../../ui/states";
import { DayRange, importKinds } from "../imports/cells";
import { UploadWarnings } from "../imports/UploadConfirmation";
import { UploadEffects } from "../imports/UploadEffects";

interface Content {
  upload: number;
  kind: Api["UploadKind"];
  bank: string;
  file: string;
  bytes: number;
  sha256: string;
  covers: Api["Days"] | null;
  export: string;
  replace: boolean;
  may_lead_to_repairs: boolean;
}

const contentOf = (approval: Api["Approval"]) => JSON.parse(approval.content) as Content;

export function UploadWarning({ approval }: { approval: Api["Approval"] }) {
  const { replace, may_lead_to_repairs } = contentOf(approval);
  return <UploadWarnings replaces={replace} repairs={may_lead_to_repairs} />;
}

function Review({ id }: { id: number }) {
  const dryRun = useMutation({
    mutationFn: () => answer(api.POST("/api/uploads/{id}/review", { params: { path: { id } }, body: {} })),
  });
  if (dryRun.data) return <UploadEffects effects={dryRun.data} />;
  return (
    <>
      <Problem error={dryRun.error} />
      <div className="row">
        <button disabled={dryRun.isPending} onClick={() => dryRun.mutate()}>
          {t("See the dry run")}
        </button>
      </div>
    </>
  );
}

/** The file that a request of the kind `upload` is about. */
export function FileToImport({ approval }: { approval: Api["Approval"] }) {
  const { isAtLeast } = useSession();
  const content = contentOf(approval);
  const { upload, kind, bank, covers } = content;
  const pending = approval.state === "PENDING";
  return (
    <>
      <Facts>
        <Fact name={t("Import")}>{importKinds.name(kind !== "RECORDS" ? kind : covers ? "EXPORT" : "PARTIAL")}</Fact>
        <Fact name={bank ? t("Bank") : t("Channel")}>{bank || approval.channel}</Fact>
        {content.export && <Fact name={t("Which export")}>{content.export}</Fact>}
        {covers && (
          <Fact name={t("Days")}>
            <DayRange {...covers} />
          </Fact>
        )}
      </Facts>
      <FileLink file={{ ...content, name: content.file }} href={pending ? `/api/uploads/${upload}/file` : undefined} />
      <UploadWarning approval={approval} />
      {pending && isAtLeast("operator") && <Review id={upload} />}
    </>
  );
}
