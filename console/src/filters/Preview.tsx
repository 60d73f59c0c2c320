import { Group, Loader, Stack } from "@mantine/core";
import type { Step, usePlan } from "../api/previews";
import { counted, figure, listed } from "../ui/format";
import { Failure, Notice } from "../ui/Notice";
import { StepTable } from "./StepTable";
import type { Scope } from "./scope";

export type Previewed = ReturnType<typeof usePlan>;

/** A refusal of the JQL belongs under its box. */
export const jqlError = ({ error }: Previewed) =>
  error && /\bjql\b/i.test(error.message)
    ? error.message.replace(/^input\.filter\.jql /, "This ")
    : undefined;

export function Preview({ previewed, scope }: { previewed: Previewed; scope: Scope }) {
  const { plan, error, busy, retry } = previewed;
  if (jqlError(previewed)) return null;
  if (error) return <Failure title="No preview" error={error} retry={retry} />;
  const projects = plan?.steps.filter(({ key }) => !scope.lists.includes(key)) ?? [];
  const counts = scope.narrowedBy === "ISSUES";
  return (
    <Stack component="section" aria-label="Preview" aria-busy={busy} gap="xs">
      <Group gap="xs" role="status" fw={600} wrap="nowrap">
        {busy && <Loader size={14} color="gray" />}
        {plan && !busy
          ? summary(counts ? projects : plan.steps, counts ? "issue" : "row")
          : "Counting in Jira…"}
      </Group>
      {plan && (
        <Stack className="figures" gap="xs">
          {scope.belongings.length > 0 && (
            <span className="quiet">
              These figures count issues, and not the rows of {listed(scope.belongings)} that come
              with them.
            </span>
          )}
          <Reload reason={plan.reload} />
          {plan.warnings.length > 0 && (
            <div className="toned prose" data-tone="warn">
              {plan.warnings.join("\n")}
            </div>
          )}
          {projects.length > 0 && <StepTable steps={projects} />}
        </Stack>
      )}
    </Stack>
  );
}

export function Reload({ reason }: { reason?: string | null }) {
  if (!reason) return null;
  return (
    <Notice tone="warn" title="History is read again">
      That is because {reason}.
    </Notice>
  );
}

function summary(steps: Step[], noun: string): string {
  const fetched = steps.reduce((sum, step) => sum + (step.fetch ?? 0) + (step.changed ?? 0), 0);
  const marked = steps.reduce((sum, step) => sum + (step.mark ?? 0), 0);
  const fresh = steps.every((step) => step.action === "load");
  const marks = fresh ? "" : ` and marks ${figure(marked)} as having left the filter`;
  const amount = fetched ? `about ${counted(fetched, noun)}` : "nothing";
  return `Once this is saved, the next run fetches ${amount}${marks}.`;
}
