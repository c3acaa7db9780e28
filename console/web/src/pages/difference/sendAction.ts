import { base64Of } from "../../api/base64";
import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import type { Entered } from "../../ui/fields";
import { argumentsOf, type Action } from "./ActionFields";
import { matchArguments } from "./MatchParts";

const LARGEST_ATTACHMENT_BYTES = 5_000_000;

/** `seen` is the page as the person saw it. The server refuses the action if that is no longer how things stand. */
export async function sendAction(
  seen: Api["DiffDetails"],
  action: Action,
  entered: Entered,
  match?: Api["PossibleMatch"],
) {
  const params = { path: { id: seen.diff.id } };
  const common = { version: seen.diff.version, ...argumentsOf(action, entered) };
  if (action === "attach") {
    const file = entered.get("file") as File;
    if (file.size > LARGEST_ATTACHMENT_BYTES) throw new Error(t("The file is larger than 5 MB."));
    const body = { ...common, name: file.name, content_base64: await base64Of(file) };
    return answer(api.POST("/api/diffs/{id}/attachments", { params, body }));
  }
  const body = { ...common, action, ...(action === "match" && match && matchArguments(match, entered)) };
  return answer(api.POST("/api/diffs/{id}/actions", { params, body }));
}
