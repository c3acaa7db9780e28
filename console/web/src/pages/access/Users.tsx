import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { roles } from "../../i18n/terms";
import { SecretDialog } from "../../ui/dialogs";
import { Page } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Badge, State } from "../../ui/values";
import { AddUser, UserButtons } from "./UserForms";

function Standing({ user }: { user: Api["User"] }) {
  if (user.disabled) return <Badge tone="neutral">{t("Disabled")}</Badge>;
  return user.has_password ? <Badge tone="good">{t("Active")}</Badge> : <Badge tone="warn">{t("Invited")}</Badge>;
}

export function Users() {
  const query = useQuery({ queryKey: ["users"], queryFn: () => answer(api.GET("/api/users")) });
  const [link, setLink] = useState<Api["Link"]>();
  return (
    <Page title={t("Users")} actions={query.data && <AddUser done={setLink} />}>
      <Loaded query={query}>
        {({ items }) => (
          <div className="card">
            <Table
              rows={items}
              rowKey={(user) => user.name}
              columns={[
                { name: t("Name"), kind: "lead", cell: (user) => <strong className="typed">{user.name}</strong> },
                { name: t("Role"), cell: (user) => <State of={roles} code={user.role} /> },
                { name: t("State"), cell: (user) => <Standing user={user} /> },
                { name: t("Channels"), cell: (user) => user.channels.join(", ") || t("All") },
                { name: t("Tenants"), cell: (user) => user.tenants.join(", ") || t("All") },
                { name: "", kind: "buttons", cell: (user) => <UserButtons user={user} done={setLink} /> },
              ]}
            />
          </div>
        )}
      </Loaded>
      {link && (
        <SecretDialog title={t("One-time link")} secret={location.origin + link.path} close={() => setLink(undefined)}>
          {t("Pass this on to {name}, who chooses a password with it. It works once, for a day.", {
            name: link.user.name,
          })}
        </SecretDialog>
      )}
    </Page>
  );
}
