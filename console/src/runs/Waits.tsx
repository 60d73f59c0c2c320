import type { Summary, Waiting } from "../api/units";
import { Time } from "../ui/Time";
import { kindOf } from "./kinds";

const REASONS: Record<Waiting["reason"], string> = {
  STARTING: "is about to start",
  LOCK: "waits until another run of this pipeline, or an edit of its state, has ended",
  SLOT: "waits until another pipeline's run ends, since runtime.concurrency is reached",
  WORKER: "waits for a worker, and none is running. Start one with: headwater worker",
  STORE: "waits until the state store answers again",
};

export function Wait({ unit, waiting }: { unit: Summary; waiting: Waiting }) {
  const isBehind = unit.activeRun && waiting.reason === "LOCK";
  return (
    <div className="quiet">
      A {kindOf(waiting).toLowerCase()}{" "}
      {isBehind ? "waits until this run has ended" : REASONS[waiting.reason]}.
      {waiting.until && (
        <>
          {" "}
          Next try: <Time value={waiting.until} />.
        </>
      )}
    </div>
  );
}

export function Held({ until }: { until: string | null }) {
  if (!until) return null;
  return (
    <div className="quiet">
      The server asked for a pause, which ends <Time value={until} />.
    </div>
  );
}
