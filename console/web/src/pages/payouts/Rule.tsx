import { t } from "../../i18n";
import { None } from "../../ui/values";
import { matchRules } from "./terms";

/** The rule that made a match group. */
export const Rule = ({ of: { rule, confidence } }: { of: { rule: string | null; confidence: number | null } }) =>
  rule ? (
    <>
      {matchRules.name(rule)}{" "}
      <small className="muted nowrap">{t("confidence {confidence}", { confidence: confidence ?? 0 })}</small>
    </>
  ) : (
    <None />
  );
