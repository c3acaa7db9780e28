import { useQuery } from "@tanstack/react-query";
import { useLocation } from "wouter";

import { answer, api, hasCode, SESSION } from "../api/client";
import { SessionContext } from "../api/session";
import { SetPassword, SignIn } from "../pages/access/SignIn";
import { usePreferences } from "../preferences";
import { Loaded } from "../ui/states";
import { Shell } from "./Shell";

async function readSession() {
  try {
    return await answer(api.GET("/api/session"));
  } catch (error) {
    if (hasCode(error, "unauthenticated")) return null;
    throw error;
  }
}

export function App() {
  // Draws everything again when the language changes.
  usePreferences();
  const [path] = useLocation();
  const query = useQuery({
    queryKey: SESSION,
    queryFn: readSession,
    // For the notices above the pages.
    refetchInterval: ({ state }) => (state.data ? (state.data.held_channels.length ? 3000 : 30_000) : false),
  });
  if (path === "/setup") return <SetPassword />;
  // Once someone is signed in, each page reports its own failures.
  if (!query.data) return <Loaded query={query}>{() => <SignIn />}</Loaded>;
  return (
    <SessionContext key={query.data.user.name} value={query.data}>
      <Shell />
    </SessionContext>
  );
}
