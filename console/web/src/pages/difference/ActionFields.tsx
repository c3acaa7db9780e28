import { useFacets } from "../../api/queries";
import { useSession } from "../../api/session";
import { t, type Text } from "../../i18n";
import type { actions } from "../../i18n/terms";
import { Input, plainOptions, Select, type Entered } from "../../ui/fields";
import { Loaded } from "../../ui/states";

export type Action = (typeof actions.codes)[number];

const EFFECTS: Partial<Record<Action, Text>> = {
  "ask-channel": "Asks the channel what it knows of this trade now. No money moves.",
  "record-payment": "Has the payment service book the payment that the channel reports.",
  "confirm-success": "Has the payment service mark our record as paid.",
  "release-funds": "Has the payment service fail our record and release its funds.",
  refund: "Has the payment service give the money back to the payer.",
  match: "Closes this together with the differences that are the same money.",
  unmatch: "Opens all differences of the match again. What was booked for a remainder is voided or reversed.",
  fixed: "Closes it as mended elsewhere. Its money at risk counts as written off.",
  ignore: "Closes it with nothing mended. Its money at risk counts as written off.",
  reopen: "Opens it again, and lets the rules match it. What was booked for it is voided or reversed.",
};

function Owner() {
  const { user } = useSession();
  return (
    <Loaded query={useFacets()}>
      {({ owners }) => (
        <Select
          label={t("Owner")}
          name="owner"
          defaultValue={user.name}
          options={[...plainOptions(owners), ["", t("Nobody")]]}
        />
      )}
    </Loaded>
  );
}

/** What an action does, and what it needs besides a reason. */
export function ActionFields({ action }: { action: Action }) {
  const effect = EFFECTS[action];
  return (
    <>
      {effect && <p className="muted">{t(effect)}</p>}
      {action === "assign" && <Owner />}
      {action === "ticket" && <Input label={t("Ticket")} name="ticket" required />}
    </>
  );
}

export const argumentsOf = (action: Action, { text }: Entered) => ({
  reason: text("reason"),
  ...(action === "assign" && { owner: text("owner") }),
  ...(action === "ticket" && { ticket: text("ticket") }),
});
