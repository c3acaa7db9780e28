import { useMutation } from "@tanstack/react-query";
import type { ReactNode } from "react";
import { useLocation } from "wouter";

import { answer, api, hasCode, setSession } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Appearance, Wordmark } from "../../shell/Appearance";
import { Input, submitTo, type Entered } from "../../ui/fields";
import { Notice, Problem } from "../../ui/states";
import { NewPassword, newPassword } from "./NewPassword";
import "./SignIn.css";

interface DoorProps {
  title: string;
  confirm: string;
  /** What it means here when the server says "unauthenticated". */
  refusal: string;
  enter: (entered: Entered) => Promise<Api["Session"]>;
  children: ReactNode;
}

function Door({ title, confirm, refusal, enter, children }: DoorProps) {
  const [path, navigate] = useLocation();
  const entry = useMutation({
    mutationFn: enter,
    onSuccess(session) {
      setSession(session);
      if (path === "/setup") navigate("/", { replace: true });
    },
  });
  return (
    <main className="door">
      <Wordmark />
      <form className="card" onSubmit={submitTo(entry.mutate)}>
        <h1>{title}</h1>
        {children}
        {hasCode(entry.error, "unauthenticated") ? (
          <Notice tone="bad" title={refusal} />
        ) : (
          <Problem error={entry.error} />
        )}
        <button className="primary" disabled={entry.isPending}>
          {confirm}
        </button>
      </form>
      <Appearance />
    </main>
  );
}

export const SignIn = () => (
  <Door
    title={t("Sign in")}
    confirm={t("Sign in")}
    refusal={t("Wrong name or password")}
    enter={({ text }) =>
      answer(api.POST("/api/session/sign-in", { body: { name: text("name"), password: text("password") } }))
    }
  >
    <Input label={t("Name")} name="name" autoComplete="username" autoCapitalize="none" autoFocus required />
    <Input label={t("Password")} name="password" type="password" autoComplete="current-password" required />
    <small className="muted">
      {t("No account yet? Ask an administrator. The first one uses the link that “reckon up” prints.")}
    </small>
  </Door>
);

/** The page of a one-time link. Its token is in the fragment, which no proxy or log sees. */
export function SetPassword() {
  const link = new URLSearchParams(location.hash.slice(1));
  const [token, name] = [link.get("token") ?? "", link.get("name")];
  return (
    <Door
      title={name ? t("Choose your password") : t("Create the first administrator")}
      confirm={t("Continue")}
      refusal={t("This link has been used or has expired")}
      enter={(entered) =>
        answer(
          api.POST("/api/session/setup", {
            body: { token, name: entered.text("name"), password: newPassword(entered) },
          }),
        )
      }
    >
      <Input
        label={t("Name")}
        name="name"
        autoComplete="username"
        autoCapitalize="none"
        defaultValue={name ?? ""}
        readOnly={!!name}
        required
      />
      <NewPassword />
    </Door>
  );
}
