import type { Api } from "../../api/types";
import { t } from "../../i18n";
import { Card } from "../../ui/layout";
import { Members, Sums } from "./MatchParts";

export const MatchByHand = ({ details: { match_by_hand: match } }: { details: Api["DiffDetails"] }) =>
  match && (
    <Card title={t("Matched by hand")} note={!match.sums && t("It also has differences that you cannot see.")}>
      <Members members={match.members} />
      {match.sums && <Sums sums={match.sums} />}
    </Card>
  );
