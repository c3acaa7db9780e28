import { useState } from "react";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { addDays, yesterday } from "../../i18n/format";
import { FormButton } from "../../ui/dialogs";
import { Checkbox, Choices, Input, type Entered } from "../../ui/fields";
import { toast } from "../../ui/toast";

export function Backfill() {
  const { channelNames, zoneOf } = useSession();
  const lastDay = yesterday(zoneOf(channelNames[0]));
  // A backfill is known by its channels and days, so the form to stop one starts from the last that was sent.
  const [range, setRange] = useState({ channels: channelNames, from: addDays(lastDay, -6), to: lastDay });
  function rangeOf({ text, texts }: Entered) {
    const entered = { channels: texts("channels"), from: text("from"), to: text("to") };
    setRange(entered);
    return entered;
  }
  const fields = (
    <>
      <Choices label={t("Channels")} name="channels" values={channelNames} chosen={range.channels} />
      <div className="pair">
        <Input label={t("From")} name="from" type="date" defaultValue={range.from} required />
        <Input label={t("To")} name="to" type="date" defaultValue={range.to} required />
      </div>
    </>
  );
  return (
    <>
      <FormButton
        title={t("Stop a backfill")}
        dangerous
        send={(entered) => answer(api.POST("/api/backfills/cancel", { body: rangeOf(entered) }))}
        done={() => toast(t("The backfill is being stopped."))}
      >
        <p className="muted">{t("Name the channels and days that it was started with.")}</p>
        {fields}
      </FormButton>
      <FormButton
        title={t("Backfill")}
        confirm={t("Start")}
        send={(entered) =>
          answer(api.POST("/api/backfills", { body: { ...rangeOf(entered), repair: entered.has("repair") } }))
        }
        done={() => toast(t("The backfill has started."))}
      >
        <p className="muted">{t("Runs a range of days. A bad day does not stop the rest.")}</p>
        {fields}
        <Checkbox label={t("Also repair automatically")} name="repair" />
      </FormButton>
    </>
  );
}
