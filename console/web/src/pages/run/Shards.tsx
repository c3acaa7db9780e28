import { useState } from "react";

import { t } from "../../i18n";
import { taskStates } from "../../i18n/terms";
import { Card } from "../../ui/layout";
import { State } from "../../ui/values";
import { Attempts } from "./Attempts";
import { retryTitle, type RunProps } from "./controls";

export function Shards({ run: { shards, summary }, retry }: RunProps) {
  const [picked, setPicked] = useState<number>();
  if (shards.length === 0) return null;
  const shard = picked ?? shards.findIndex(({ state }) => state === "FAILED" || state === "RETRYING");
  const shown = shards[shard];
  const done = shards.filter(({ state }) => state === "SUCCEEDED").length;
  return (
    <Card
      title={t("Shards")}
      actions={<span className="muted">{t("{part} of {whole} done", { part: done, whole: shards.length })}</span>}
    >
      <div className="shards">
        {shards.map(({ state }, index) => {
          const label = `${t("Shard {shard}", { shard: index })}: ${taskStates.name(state)}`;
          return (
            <button
              key={index}
              className={taskStates.tone(state)}
              aria-label={label}
              title={label}
              aria-current={index === shard}
              onClick={() => setPicked(index)}
            >
              {index}
            </button>
          );
        })}
      </div>
      {shown && (
        <div>
          <div className="row apart">
            <h3>
              {t("Shard {shard}", { shard })} <State of={taskStates} code={shown.state} />
            </h3>
            {retry && shown.state !== "PENDING" && (
              <button onClick={() => retry({ shard })}>{retryTitle({ shard })}</button>
            )}
          </div>
          <Attempts task={shown} channel={summary.channel} />
        </div>
      )}
    </Card>
  );
}
