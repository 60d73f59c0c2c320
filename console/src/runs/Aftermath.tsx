import { isBusy, type Run, type Unit } from "../api/units";
import { Notice } from "../ui/Notice";
import { Time } from "../ui/Time";

/** What became of a run that ended early, and had no error to tell. */
export function ending({ status, outOfTime }: Run): string | null {
  if (status === "CRASHED") {
    return "Its process died, or lost the state store. All up to its last checkpoint is kept.";
  }
  if (status !== "STOPPED") return null;
  const cause = outOfTime ? "It reached its timeLimit" : "It was cancelled or shut down";
  return `${cause}, and stopped at a checkpoint. Nothing is lost.`;
}

/** What is wrong with the pipeline, if anything, and what comes next. */
export function Aftermath({ unit }: { unit: Unit }) {
  const { problem, failure, doubt, lastRun, health } = unit;
  if (problem) {
    return (
      <Notice tone="bad" title="This pipeline is blocked">
        {problem}
      </Notice>
    );
  }
  if (isBusy(unit)) return null;
  if (lastRun && ending(lastRun)) {
    const crashed = lastRun.status === "CRASHED";
    return (
      <Notice
        tone={crashed ? "bad" : "warn"}
        title={`The last run ${crashed ? "crashed" : "was stopped"}`}
      >
        {ending(lastRun)} <Next unit={unit} verb="goes on from there" />
        {!crashed && failure && <div>{failure}</div>}
      </Notice>
    );
  }
  if (failure) {
    return (
      <Notice tone="bad" title={lastRun?.error ? "The last run failed" : "Its state is unreadable"}>
        <div>{failure}</div>
        <Next unit={unit} verb="tries again" />
      </Notice>
    );
  }
  if (health === "IN_DOUBT") {
    return (
      <Notice tone="warn" title="This copy is in doubt">
        <div>{doubt}</div>
        Polls go on, but do not end the doubt. A sweep that reads everything soundly does.
      </Notice>
    );
  }
  if (health !== "STALE") return null;
  return (
    <Notice tone="warn" title="This pipeline is stale">
      It has had no good run for too long. <Next unit={unit} verb="catches up" />
    </Notice>
  );
}

function Next({ unit: { lastRun, nextRunAt, health }, verb }: { unit: Unit; verb: string }) {
  if (lastRun?.kind === "BACKFILL" && lastRun.status !== "SUCCEEDED" && health !== "STALE") {
    return "It was a backfill, which goes on only when you ask for the same span again.";
  }
  if (!nextRunAt) return `No run is scheduled. Run now ${verb}.`;
  return (
    <>
      The next run, <Time value={nextRunAt} />, {verb}.
    </>
  );
}
