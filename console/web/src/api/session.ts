import { createContext, useContext } from "react";

import type { Api } from "./types";

export const ROLES: Api["Role"][] = ["viewer", "operator", "reviewer", "admin"];

export const SessionContext = createContext<Api["Session"] | null>(null);

export function useSession() {
  const session = useContext(SessionContext);
  if (!session) throw new Error("nobody is signed in");
  return {
    ...session,
    /** Only hides what would be refused: the server decides. */
    isAtLeast: (role: Api["Role"]) => ROLES.indexOf(session.user.role) >= ROLES.indexOf(role),
    channelNames: session.channels.map((channel) => channel.name),
    zoneOf: (name?: string | null) => session.channels.find((channel) => channel.name === name)?.timezone,
  };
}
