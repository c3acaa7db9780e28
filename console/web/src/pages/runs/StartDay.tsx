import { useLocation } from "wouter";

import { runAddress } from "../../addresses";
import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { yesterday } from "../../i18n/format";
import { FormButton } from "../../ui/dialogs";
import { Checkbox, Input, plainOptions, Select, type Entered } from "../../ui/fields";

/** Without a day, it asks for one. */
export function StartDay({ day, primary = true }: { day?: { channel: string; date: string }; primary?: boolean }) {
  const { channelNames, zoneOf } = useSession();
  const [, navigate] = useLocation();
  async function start(entered: Entered) {
    const path = day ?? { channel: entered.text("channel"), date: entered.text("date") };
    const body = {
      without_repairs: entered.has("without_repairs"),
      empty_because: entered.text("empty").trim() || undefined,
    };
    await answer(api.POST("/api/runs/{channel}/{date}/start", { params: { path }, body }));
    return path;
  }
  return (
    <FormButton
      title={day ? t("Run this day") : t("Start a day")}
      confirm={t("Start")}
      primary={primary}
      send={start}
      done={(started) => navigate(runAddress(started), { replace: !!day })}
    >
      <p className="muted">{t("The statement is fetched again. If nothing has changed, no result changes.")}</p>
      {!day && (
        <div className="pair">
          <Select label={t("Channel")} name="channel" options={plainOptions(channelNames)} />
          <Input label={t("Day")} name="date" type="date" defaultValue={yesterday(zoneOf(channelNames[0]))} required />
        </div>
      )}
      <Checkbox label={t("Do not repair anything")} name="without_repairs" />
      <details>
        <summary>{t("There is no statement, because nothing happened")}</summary>
        <Input label={t("Why nothing happened")} hint={t("You vouch for this, and it is audited.")} name="empty" />
      </details>
    </FormButton>
  );
}
