import type { Summary } from "../api/units";
import { counted } from "../ui/format";

const URGENCY: Record<Summary["health"], number> = {
  FAILING: 4,
  BLOCKED: 3,
  STALE: 2,
  IN_DOUBT: 2,
  WARNING: 1,
  HEALTHY: 0,
  NEVER_RUN: 0,
};

export const urgency = (unit: Summary) => URGENCY[unit.health];

/** Why it needs attention, if it does. */
export function trouble({ problem, failure, doubt, health, setAside, lastRun }: Summary) {
  if (problem || failure) return problem ?? failure;
  if (health === "STALE") return "It has had no good run for too long.";
  if (doubt) return doubt;
  if (setAside) return `${counted(setAside, "record")} set aside.`;
  if (lastRun?.status === "STOPPED") return "The last run was stopped before its end.";
  return lastRun?.warnings[0];
}
