import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import { t } from "../../i18n";
import { roles } from "../../i18n/terms";
import { FormButton } from "../../ui/dialogs";
import { Input } from "../../ui/fields";
import { Card, Fact, Facts, Page } from "../../ui/layout";
import { toast } from "../../ui/toast";
import { NewPassword, newPassword } from "./NewPassword";
import { Tokens } from "./Tokens";

const ChangePassword = () => (
  <FormButton
    title={t("Change password")}
    send={(entered) =>
      answer(
        api.POST("/api/session/password", {
          body: { current: entered.text("current"), password: newPassword(entered) },
        }),
      )
    }
    done={() => toast(t("Password changed. Your other sessions have ended."))}
  >
    <Input label={t("Current password")} name="current" type="password" autoComplete="current-password" required />
    <NewPassword />
  </FormButton>
);

export function Account() {
  const { user, version } = useSession();
  return (
    <Page title={t("Your account")} subtitle={`Reckon ${version}`}>
      <Card title={user.name} actions={<ChangePassword />}>
        <Facts>
          <Fact name={t("Role")}>{roles.name(user.role)}</Fact>
          <Fact name={t("Channels")}>{user.channels.join(", ") || t("All")}</Fact>
          <Fact name={t("Tenants")}>{user.tenants.join(", ") || t("All")}</Fact>
        </Facts>
      </Card>
      <Tokens />
    </Page>
  );
}
