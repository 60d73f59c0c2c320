import type { Run } from "../api/units";

const KINDS: Record<Run["kind"], string> = {
  POLL: "Poll",
  SWEEP: "Sweep",
  BACKFILL: "Backfill",
  RETRY: "Retry",
};
const TRIGGERS: Record<string, string> = {
  api: "On request",
  cli: "Command line",
  repair: "On request",
  schedule: "Schedule",
  webhook: "Webhook",
};

export const kindOf = ({ kind, trigger }: Pick<Run, "kind" | "trigger">) =>
  trigger === "repair" ? "Repair" : KINDS[kind];

export const triggerOf = ({ trigger }: Run) => TRIGGERS[trigger] ?? trigger;
