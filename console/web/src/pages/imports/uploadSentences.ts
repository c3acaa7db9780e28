import type { Api } from "../../api/types";
import { t, type Text } from "../../i18n";
import { groupDigits } from "../../i18n/format";

type Counted = [number, Text][];

const sentencesOf = (counted: Counted) =>
  counted.filter(([count]) => count > 0).map(([count, text]) => t(text, { count }));

export const kindOf = ({ records, statement }: Api["UploadEffects"]): Api["UploadKind"] =>
  records ? "RECORDS" : statement ? "STATEMENT" : "BANK";

/** They read true both before and after the import, under a heading that says which it is. */
export function countSentences(kind: Api["UploadKind"], counts: Api["ImportCounts"]) {
  if (counts.repeated) return [t("This file is imported already, and is not imported again.")];
  const { read, added, changed, unchanged } = counts;
  const ofKind: Record<Api["UploadKind"], Counted> = {
    RECORDS: [
      [added, "{count} record is new.|{count} records are new."],
      [changed, "{count} record changes.|{count} records change."],
      [unchanged, "{count} record is known already.|{count} records are known already."],
    ],
    STATEMENT: [
      [added, "{count} day gets its first statement.|{count} days get their first statement."],
      [changed, "{count} day gets a new revision.|{count} days get a new revision."],
      [unchanged, "{count} day stays as it is.|{count} days stay as they are."],
    ],
    BANK: [
      [added, "{count} bank statement is new.|{count} bank statements are new."],
      [changed, "{count} bank statement replaces an earlier issue.|{count} bank statements replace earlier issues."],
      [unchanged, "{count} bank statement is known already.|{count} bank statements are known already."],
    ],
  };
  return [
    kind === "BANK"
      ? t("{count} entry is added.|{count} entries are added.", { count: read })
      : t("{count} row is read.|{count} rows are read.", { count: read }),
    ...sentencesOf([
      ...ofKind[kind],
      [counts.withdrawn, "{count} record is withdrawn.|{count} records are withdrawn."],
      [
        counts.kept,
        "{count} record that it lacks stays, since another source has it.|{count} records that it lacks stay, since another source has them.",
      ],
      [
        counts.outdated,
        "{count} record is left out, since a later state is known.|{count} records are left out, since later states are known.",
      ],
      [counts.sealed, "{count} record of a sealed day is left out.|{count} records of sealed days are left out."],
      [counts.filtered, "The mapping's filter leaves out {count} row.|The mapping's filter leaves out {count} rows."],
      [counts.outside_its_days, "{count} row of another day is left out.|{count} rows of other days are left out."],
    ]),
  ];
}

const sum = <Row>(rows: Row[], of: (row: Row) => number) => rows.reduce((total, row) => total + of(row), 0);

function matchSentences({ records, statement }: Api["UploadEffects"]) {
  if (statement) {
    const [part, whole] = [sum(statement.days, (d) => d.would_match), sum(statement.days, (d) => d.to_match)];
    return [
      t("Of the {whole} rows that need a match, {part} match our records.", { part, whole }),
      statement.has_control_totals
        ? t("Its control totals agree.")
        : t("It has no control totals, so a cut file would not be noticed."),
      t("Differences are found when the days are run."),
    ];
  }
  if (!records) return [];
  if (records.matches.length === 0) return [t("No statement is held for its days, so nothing is matched yet.")];
  const total = (figure: "rows" | "now" | "after") => sum(records.matches, (day) => day[figure]);
  return [
    t("Of {whole} statement rows, {after} match afterwards; {now} do now.", {
      whole: total("rows"),
      after: total("after"),
      now: total("now"),
    }),
  ];
}

function differenceSentences(changes: Api["DifferenceChanges"] | undefined) {
  if (!changes) return [];
  const sentences = sentencesOf([
    [changes.closed, "{count} difference closes.|{count} differences close."],
    [changes.opened, "{count} difference opens.|{count} differences open."],
    [changes.changed, "{count} difference changes.|{count} differences change."],
  ]);
  return sentences.length > 0 ? sentences : [t("No difference changes.")];
}

function clearedSentences({ cleared, statement }: Api["UploadEffects"]) {
  if (cleared.length === 0) return [];
  const money = cleared.map(({ amount, currency }) => `${groupDigits(amount)} ${currency}`).join(", ");
  return [
    statement
      ? t("Open differences with {money} at risk are within its reach.", { money })
      : t("This clears open differences with {money} at risk.", { money }),
  ];
}

export const effectSentences = (effects: Api["UploadEffects"]) => [
  ...countSentences(kindOf(effects), effects.counts),
  ...matchSentences(effects),
  ...differenceSentences((effects.records ?? effects.bank)?.differences),
  ...clearedSentences(effects),
];
