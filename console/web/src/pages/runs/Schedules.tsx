import { useQuery } from "@tanstack/react-query";

import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { FormButton } from "../../ui/dialogs";
import { Reason } from "../../ui/fields";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Badge, Time } from "../../ui/values";

function PauseOrResume({ schedule: { channel, paused } }: { schedule: Api["Schedule"] }) {
  const params = { path: { channel } };
  const skipped = <p className="muted">{t("Days that are skipped during a pause need a backfill.")}</p>;
  return (
    <div className="row">
      {paused ? (
        <FormButton
          key="resume"
          label={t("Resume")}
          title={t("Resume {channel}", { channel })}
          send={() => answer(api.POST("/api/schedules/{channel}/resume", { params, body: {} }))}
        >
          {skipped}
        </FormButton>
      ) : (
        <FormButton
          key="pause"
          label={t("Pause")}
          title={t("Pause {channel}", { channel })}
          send={({ text }) =>
            answer(api.POST("/api/schedules/{channel}/pause", { params, body: { reason: text("reason") } }))
          }
        >
          {skipped}
          <Reason />
        </FormButton>
      )}
    </div>
  );
}

export function Schedules() {
  const { isAtLeast } = useSession();
  const query = useQuery({
    queryKey: ["schedules"],
    queryFn: () => answer(api.GET("/api/schedules")),
    refetchInterval: 5000,
  });
  return (
    <Card title={t("Schedules")}>
      <Loaded query={query}>
        {({ items }) => (
          <Table
            rows={items}
            rowKey={(schedule) => schedule.channel}
            empty={<p className="muted">{t("No channel has a schedule.")}</p>}
            columns={[
              { name: t("Channel"), kind: "lead", cell: ({ channel }) => <strong>{channel}</strong> },
              {
                name: t("State"),
                cell: ({ paused, note }) =>
                  paused ? (
                    <>
                      <Badge tone="warn">{t("Paused")}</Badge> <span className="muted typed">{note}</span>
                    </>
                  ) : (
                    <Badge tone="good">{t("Active")}</Badge>
                  ),
              },
              { name: t("Next run"), cell: ({ next_run, channel }) => <Time value={next_run} channel={channel} /> },
              isAtLeast("operator") && {
                name: "",
                kind: "buttons",
                cell: (schedule) => <PauseOrResume schedule={schedule} />,
              },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
