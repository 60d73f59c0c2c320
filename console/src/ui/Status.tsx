import { use } from "react";
import type { Run, Summary } from "../api/units";
import { Outdated } from "./Loaded";

export type Tone = "good" | "warn" | "bad" | "busy" | "idle";
type Look = [label: string, tone: Tone];

export const HEALTH: Record<Summary["health"], Look> = {
  NEVER_RUN: ["Never run", "idle"],
  HEALTHY: ["Healthy", "good"],
  WARNING: ["Warning", "warn"],
  STALE: ["Stale", "warn"],
  IN_DOUBT: ["In doubt", "warn"],
  FAILING: ["Failing", "bad"],
  BLOCKED: ["Blocked", "bad"],
};
const RUN: Record<Run["status"], Look> = {
  RUNNING: ["Running", "busy"],
  SUCCEEDED: ["Succeeded", "good"],
  STOPPED: ["Stopped", "idle"],
  FAILED: ["Failed", "bad"],
  CRASHED: ["Crashed", "bad"],
};

export function UnitStatus({ unit }: { unit: Summary }) {
  if (use(Outdated)) return <Status look={["Unknown", "idle"]} />;
  if (unit.activeRun) return <Status look={RUN.RUNNING} />;
  return <Status look={unit.queued ? ["Queued", "busy"] : HEALTH[unit.health]} />;
}

export function runLook(run: Run): Look {
  const [label, tone] = RUN[run.status];
  return [label, tone === "good" && run.warnings.length ? "warn" : tone];
}

export function Status({ look: [label, tone] }: { look: Look }) {
  return (
    <span className="status" data-tone={tone}>
      {label}
    </span>
  );
}
