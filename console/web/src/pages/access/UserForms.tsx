import { answer, api } from "../../api/client";
import { useSession } from "../../api/session";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { roles } from "../../i18n/terms";
import { FormButton } from "../../ui/dialogs";
import { Checkbox, Choices, Input, optionsOf, Select, type Entered } from "../../ui/fields";

function Rights({ user }: { user?: Api["User"] }) {
  // A limit to a channel that is no longer configured must not vanish on saving: no limit means all channels.
  const channels = [...new Set([...useSession().channelNames, ...(user?.channels ?? [])])];
  return (
    <>
      <Select
        label={t("Role")}
        hint={t("Viewers look, operators also act, reviewers also approve, and administrators also manage users.")}
        name="role"
        defaultValue={user?.role}
        options={optionsOf(roles)}
      />
      <Choices
        label={t("Only these channels")}
        hint={t("Choose none for all.")}
        name="channels"
        values={channels}
        chosen={user?.channels ?? []}
      />
      <Input
        label={t("Only these tenants")}
        hint={t("Separated by commas. Leave empty for all.")}
        name="tenants"
        defaultValue={user?.tenants.join(", ")}
      />
    </>
  );
}

const rights = ({ text, texts }: Entered) => ({
  role: text("role") as Api["Role"],
  channels: texts("channels"),
  tenants: text("tenants")
    .split(/[,，]/)
    .map((tenant) => tenant.trim())
    .filter(Boolean),
});

export const AddUser = ({ done }: { done: (link: Api["Link"]) => void }) => (
  <FormButton
    title={t("Add a user")}
    primary
    done={done}
    send={(entered) => answer(api.POST("/api/users", { body: { name: entered.text("name"), ...rights(entered) } }))}
  >
    <Input label={t("Name")} name="name" autoComplete="off" autoCapitalize="none" required />
    <Rights />
  </FormButton>
);

export function UserButtons({ user, done }: { user: Api["User"]; done: (link: Api["Link"]) => void }) {
  const params = { path: { name: user.name } };
  return (
    <div className="row">
      <FormButton
        label={t("Edit")}
        title={user.name}
        confirm={t("Save")}
        send={(entered) =>
          answer(
            api.POST("/api/users/{name}", { params, body: { ...rights(entered), disabled: entered.has("disabled") } }),
          )
        }
      >
        <Rights user={user} />
        <Checkbox label={t("Disabled")} name="disabled" defaultChecked={user.disabled} />
      </FormButton>
      {!user.disabled && (
        <FormButton
          title={t("Reset access")}
          dangerous
          done={done}
          send={() => answer(api.POST("/api/users/{name}/reset", { params, body: {} }))}
        >
          <p>
            {t("The password, sessions and tokens of {name} end now. You get a new link to pass on.", {
              name: user.name,
            })}
          </p>
        </FormButton>
      )}
    </div>
  );
}
