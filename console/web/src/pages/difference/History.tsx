import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { auditEvents, diffStates } from "../../i18n/terms";
import { Card } from "../../ui/layout";
import { State, Time } from "../../ui/values";

export const History = ({ entries }: { entries: Api["AuditEntry"][] }) => (
  <Card title={t("Audit trail")}>
    <ol className="history">
      {entries.toReversed().map(({ id, action, before, after, reason, actor, at, channel }) => (
        <li key={id}>
          <div className="row">
            <strong>{auditEvents.name(action)}</strong>
            {after && after !== before && <State of={diffStates} code={after} />}
          </div>
          {reason && <p className="typed">{reason}</p>}
          <small className="muted">
            {actor} · <Time value={at} channel={channel} />
          </small>
        </li>
      ))}
    </ol>
  </Card>
);
