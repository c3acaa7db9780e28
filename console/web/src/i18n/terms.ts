import type { Api } from "../api/types";
import { vocabulary } from "./vocabulary";

export const roles = vocabulary<Api["Role"]>({
  viewer: "Viewer",
  operator: "Operator",
  reviewer: "Reviewer",
  admin: ["Administrator", "brand"],
});

export const risks = vocabulary<Api["Risk"]>({ P0: ["P0", "bad"], P1: ["P1", "warn"], P2: "P2" });

export const sides = vocabulary<Api["Side"]>({ channel: "Channel's statement", internal: "Our records" });

/** What the two sides hold depends on the check. */
export const sidesOf = {
  matching: sides,
  orders: sides,
  settlement: vocabulary<Api["Side"]>({ channel: "Payout", internal: "The batch's rows" }),
  bank: vocabulary<Api["Side"]>({ channel: "Channel's statement", internal: "Bank's statement" }),
  wallets: vocabulary<Api["Side"]>({ channel: "As stated", internal: "As it should be" }),
};

export const runStates = vocabulary<Api["RunState"] | "BILL_MISSING">({
  FINISHED: ["Finished", "good"],
  WAIT_MANUAL_REVIEW: ["Needs review", "warn"],
  FAILED: ["Failed", "bad"],
  BILL_MISSING: ["Statement missing", "bad"],
  INIT: ["Starting", "busy"],
  BILL_DOWNLOADING: ["Getting statement", "busy"],
  RECONCILING: ["Reconciling", "busy"],
  AUTO_REPAIRING: ["Repairing", "busy"],
  REBUILDING: ["Rebuilding", "busy"],
  WITHDRAWN: "Withdrawn",
  NOT_RUN: "Not run",
});

export const stateOfDay = (day: Api["RunSummary"]) => (day.bill_missing ? "BILL_MISSING" : day.state);

export const stages = vocabulary<Api["Stage"]>({
  probe: "Look for statement",
  download: "Download",
  parse: "Check and parse",
  import: "Import",
  snapshot: "Snapshot our records",
  match: "Match",
  second_level: "Match across days",
  repair: "Repair",
  summary: "Prove totals",
});

export const taskStates = vocabulary<Api["TaskState"]>({
  SUCCEEDED: ["Done", "good"],
  RUNNING: ["Running", "busy"],
  WAITING: ["Waiting", "warn"],
  RETRYING: ["Retrying", "warn"],
  FAILED: ["Failed", "bad"],
  PENDING: "Not started",
});

export const diffStates = vocabulary<Api["DiffStatus"]>({
  INIT: "New",
  WAIT_MANUAL_REVIEW: ["Needs review", "warn"],
  AUTO_REPAIRING: ["Repairing", "busy"],
  MANUAL_REPAIRING: ["Repair requested", "busy"],
  AUTO_REPAIR_SUCCESS: ["Repair accepted", "busy"],
  AUTO_REPAIR_FAILED: ["Repair failed", "bad"],
  FIXED: ["Fixed", "good"],
  IGNORED: "Ignored",
  VOID: "Void",
});

export const diffTypes = vocabulary({
  CHANNEL_ONLY: "Only at the channel",
  INTERNAL_ONLY: "Only in our records",
  DUPLICATE_RECORD: "Duplicate record",
  DUPLICATE_PAYMENT: "Order paid twice",
  AMBIGUOUS_MATCH: "Ambiguous match",
  CURRENCY_MISMATCH: "Currency differs",
  AMOUNT_MISMATCH: "Amount differs",
  STATUS_MISMATCH: "Status differs",
  FEE_MISMATCH: "Fee differs",
  REPAIR_EVIDENCE_GONE: "Repair's evidence is gone",
  NET_MISMATCH: "Net differs",
  MERCHANT_MISMATCH: "Merchant differs",
  UNEXPECTED_REFUND: "Unexpected refund",
  UNEXPECTED_CHARGEBACK: "Unexpected chargeback",
  BATCH_MISMATCH: "Batch differs from payout",
  SETTLEMENT_DATE_MISMATCH: "Paid out on the wrong day",
  PAYOUT_NOT_RECEIVED: "Payout not received",
  BANK_AMOUNT_MISMATCH: "Bank amount differs",
  PAYOUT_RETURNED: "Payout returned",
  DUPLICATE_PAYOUT: "Duplicate payout",
  BANK_BALANCE_GAP: "Gap in bank balance",
  ACCOUNT_NOT_BALANCED: "Account not balanced",
  PARTS_NOT_SUMMING: "Parts do not add up",
  OPENING_MISMATCH: "Opening balance differs",
  DUPLICATE_ENTRY: "Duplicate entry",
  ENTRY_WITHOUT_ACCOUNT: "Entry without an account",
});

export const kinds = vocabulary({
  PAYMENT: "Payment",
  REFUND: "Refund",
  CHARGEBACK: "Chargeback",
  PAYOUT: "Payout",
  FEE: "Fee",
  ADJUSTMENT: "Adjustment",
  PAYMENT_REVERSAL: "Payment reversal",
  REFUND_REVERSAL: "Refund reversal",
  CHARGEBACK_REVERSAL: "Chargeback reversal",
  PAYOUT_REVERSAL: "Payout reversal",
});

export const recordStates = vocabulary({
  INIT: "Created",
  PROCESSING: "Processing",
  SUCCESS: "Succeeded",
  FAILED: "Failed",
  CLOSED: "Closed",
});

export const outcomes = vocabulary({
  MATCHED: ["Matched", "good"],
  SUSPENDED: ["Suspended", "busy"],
  DIFFERENCE: ["In a difference", "warn"],
  NO_MATCH_NEEDED: "No match needed",
  NOT_RECONCILED: "Not reconciled yet",
});

export const actions = vocabulary<Api["Action"] | "attach">({
  "ask-channel": "Ask the channel again",
  "record-payment": "Record the payment",
  "confirm-success": "Confirm success",
  "release-funds": "Release the funds",
  refund: "Refund",
  match: "Match by hand",
  unmatch: "Take the match back",
  fixed: "Mark as fixed",
  ignore: "Ignore",
  reopen: "Reopen",
  assign: "Assign",
  comment: "Comment",
  ticket: "Link a ticket",
  attach: "Attach evidence",
});

export const repairActionName = (action: string) => actions.name(action.toLowerCase().replace("_", "-"));

export const repairStates = vocabulary<Api["Repair"]["state"]>({
  PENDING: ["Outcome unknown", "busy"],
  APPLIED: ["Applied", "good"],
  REFUSED: ["Refused", "bad"],
});

export const approvalStates = vocabulary<Api["Approval"]["state"]>({
  PENDING: ["Awaits approval", "brand"],
  APPROVED: ["Approved", "good"],
  REJECTED: ["Rejected", "bad"],
  WITHDRAWN: "Withdrawn",
  STALE: "Overtaken by a change",
});

export const auditEvents = vocabulary({
  open: "Opened",
  new_evidence: "New evidence",
  records_agree: "The records now agree",
  reopen: "Reopened",
  wait: "Waiting",
  reconsider: "Handed back to automation",
  claim: "Taken up for repair",
  store_intent: "Repair prepared",
  repair_applied: "Repair applied",
  repair_failed: "Repair failed",
  send_to_people: "Sent for review",
  request_repair: "Repair requested",
  refund_applied: "Refund applied",
  bulk_decision: "Bulk decision",
  bulk_applied: "Bulk decision applied",
  settle_by_hand: "Settled by hand",
  take_back: "Decision taken back",
  ignore: "Ignored",
  annotate: "Annotated",
  void: "Made void",
  restore_decision: "Decision restored",
  request_approval: "Approval requested",
  approve: "Approved",
  reject: "Rejected",
  withdraw: "Withdrawn",
  start: "Run started",
  retry: "Run retried",
  cancel: "Run cancelled",
  backfill: "Backfill",
  repair: "Repair",
  declare_empty: "Day declared empty",
  pause_schedule: "Schedule paused",
  resume_schedule: "Schedule resumed",
  declare_coverage: "Records declared complete",
  prune: "Old rows pruned",
  import_upload: "Upload imported",
  undo_import: "Import undone",
  batch_withdraw: "Revision withdrawn",
  rebuild_channel: "Rebuild started",
  batch_rebuild: "Revision rebuilt",
  channel_rebuilt: "Channel rebuilt",
  rebuild_failed: "Rebuild failed",
  rename_channel: "Channel renamed",
  remove_channel: "Channel removed",
  import_bank_file: "Bank file imported",
  read_bank_file_again: "Bank file read again",
  match_payout: "Payout matched by hand",
  exclude_return: "Return excluded from a payout",
  unmatch_payout: "Match taken back",
  propose_journal: "Journal proposed",
  void_journal: "Journal voided",
  close_day: "Day closed",
  reopen_day: "Day reopened",
  sign_in: "Signed in",
  wrong_password: "Wrong password",
  set_password: "Password set",
  make_link: "One-time link made",
  make_token: "Token created",
  revoke_token: "Token revoked",
  add_user: "User added",
  change_user: "User changed",
});
