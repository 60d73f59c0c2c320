import { Group, Stack } from "@mantine/core";
import { useChange } from "../api/cache";
import { save } from "../api/changes";
import { hasCode } from "../api/client";
import { usePlan } from "../api/previews";
import type { Filter, Unit } from "../api/units";
import { SteadyButton } from "../ui/Buttons";
import { spelled } from "../ui/format";
import { Failure, Notice } from "../ui/Notice";
import { Overtaken } from "../ui/Overtaken";
import { Panel } from "../ui/Panel";
import { useDraft } from "./draft";
import { FilterFields } from "./FilterFields";
import { jqlError, Preview } from "./Preview";
import { RefreshButton } from "./RefreshButton";
import { datasetsOf, useScope } from "./scope";

export function FiltersPanel({ unit }: { unit: Unit }) {
  const { unitId, revision, sourceEndpointId } = unit;
  const { filter, changed, overtaken, edit, discard } = useDraft(unit);
  const scope = useScope(datasetsOf(unit));
  const previewed = usePlan(changed ? { unitId, filter } : null, unit.lastRun?.id);
  const saving = useChange(() => save({ unitId, revision, filter }));
  const saveNow = () => saving.mutateAsync().then(discard, () => {});
  const explained = overtaken && hasCode(saving.error, "CONFLICT");
  return (
    <Panel title="Filters" tools={<RefreshButton endpointId={sourceEndpointId} />}>
      <Stack p="md">
        <div inert={saving.isPending}>
          <FilterFields
            scope={scope}
            endpointId={sourceEndpointId}
            filter={filter}
            jqlError={jqlError(previewed)}
            onChange={(edited) => {
              saving.reset();
              edit(edited);
            }}
          />
        </div>
        {changed && scope.narrowedBy === "ISSUES" && (
          <Notice tone="warn" title="This changes what runs fetch">
            {consequences(unit, filter)}
          </Notice>
        )}
        {changed && <Preview previewed={previewed} scope={scope} />}
        {overtaken && (
          <Overtaken what="The saved filter" onReplace={saveNow}>
            That happened after you began to edit. Discard your changes to see it.
          </Overtaken>
        )}
        {changed && !explained && <Failure title="Not saved" error={saving.error} />}
      </Stack>
      <Group component="footer" gap="xs">
        <span className="quiet" role="status" style={{ flex: 1 }}>
          {changed ? "Unsaved changes" : saving.isSuccess && "Saved. It applies from the next run."}
        </span>
        <SteadyButton variant="default" size="xs" disabled={!changed} onClick={discard}>
          Discard
        </SteadyButton>
        <SteadyButton
          size="xs"
          disabled={!changed || overtaken || saving.isPending}
          onClick={saveNow}
        >
          Save filters
        </SteadyButton>
      </Group>
    </Panel>
  );
}

function consequences({ reconciles }: Unit, { updatedFrom }: Filter): string {
  const start = updatedFrom ? spelled(updatedFrom) : "the beginning";
  const back = updatedFrom ? `where they first loaded from, or to ${start} if earlier` : start;
  const loaded = reconciles
    ? `and fetch what the filter adds, back to ${back}`
    : "and with reconcile: false they fetch nothing older";
  return (
    `Loaded projects go on from where they left off, ${loaded}. ` +
    `A new project loads from ${start}. No row is deleted.`
  );
}
