import { useQuery } from "@tanstack/react-query";
import { useState } from "react";

import { answer, api } from "../../api/client";
import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Input, Select } from "../../ui/fields";
import { Problem } from "../../ui/states";
import { Code, DiffLink, Money } from "../../ui/values";
import { Sums, WriteOff } from "./MatchParts";

/** The differences that the person has chosen so far, and the match that they would make. */
export function useMatchDraft(id: number, enabled: boolean) {
  const [counterpart, setCounterpart] = useState("");
  const [further, setFurther] = useState("");
  const others = [...new Set(`${counterpart} ${further}`.split(/[\s,，#]+/))].filter(Boolean).join(",");
  const { data, error } = useQuery({
    queryKey: ["possible match", id, others],
    queryFn: () => answer(api.GET("/api/diffs/{id}/match", { params: { path: { id }, query: { with: others } } })),
    enabled: enabled && others !== "",
    // A refresh in the background must not vouch for newer versions.
    staleTime: Infinity,
    gcTime: 0,
  });
  return { counterpart, setCounterpart, further, setFurther, match: error ? undefined : data, error };
}

interface Props {
  draft: ReturnType<typeof useMatchDraft>;
  candidates: Api["Diff"][];
}

export function MatchFields({ draft, candidates }: Props) {
  const describe = (diff: Api["Diff"]) => `#${diff.id} · ${diff.merchant_ref || diff.channel_ref} · ${diff.date}`;
  return (
    <>
      <Select
        label={t("Counterpart")}
        hint={candidates.length ? undefined : t("The other side has no open difference of this amount.")}
        options={[["", ""], ...candidates.map((diff) => [String(diff.id), describe(diff)] as const)]}
        value={draft.counterpart}
        onChange={({ target }) => draft.setCounterpart(target.value)}
      />
      <Input
        label={t("Further differences")}
        hint={t("Their numbers, of either side, such as 7, 9.")}
        value={draft.further}
        onChange={({ target }) => draft.setFurther(target.value)}
      />
      <Problem error={draft.error} />
      {draft.match && (
        <>
          <ul className="chosen-members">
            {draft.match.members.map(({ diff, signed_amount }) => (
              <li key={diff.id}>
                <DiffLink id={diff.id} /> <Code value={diff.merchant_ref || diff.channel_ref} />
                <Money value={signed_amount} />
              </li>
            ))}
          </ul>
          <Sums sums={draft.match.sums} />
          <WriteOff sums={draft.match.sums} />
        </>
      )}
    </>
  );
}
