import { Button, Group } from "@mantine/core";
import { useState } from "react";
import { useChange } from "../api/cache";
import { remove, save } from "../api/changes";
import { hasCode } from "../api/client";
import { usePlan, useTicks } from "../api/previews";
import { type Endpoint, useEndpoints } from "../api/server";
import type { Unit } from "../api/units";
import { Reload } from "../filters/Preview";
import { isSound } from "../pipeline/ScheduleFields";
import { OVERVIEW, pipelineLink } from "../shell/routes";
import { SteadyButton } from "../ui/Buttons";
import { Dialog } from "../ui/Dialog";
import { Loaded } from "../ui/Loaded";
import { Failure } from "../ui/Notice";
import { Overtaken } from "../ui/Overtaken";
import { changes, edited, type Form, formOf, inputOf, isComplete, timingOf } from "./form";
import { ListPanel, SettingsPanel } from "./Panels";

export function EditTab({ unit }: { unit: Unit }) {
  return (
    <Loaded query={useEndpoints()} what="the endpoints">
      {(endpoints) => <EditForm unit={unit} endpoints={endpoints} />}
    </Loaded>
  );
}

const opening = (unit: Unit) => {
  const form = formOf(unit);
  return { revision: unit.revision, before: form, form };
};

function EditForm({ unit, endpoints }: { unit: Unit; endpoints: Endpoint[] }) {
  const { unitId, revision } = unit;
  const [state, setState] = useState(() => opening(unit));
  const [removing, setRemoving] = useState(false);
  const { before, form } = state;
  const edits = changes(inputOf(before), inputOf(form));
  const all = { ...edits, ...changes(timingOf(before), timingOf(form)) };
  const changed = Object.keys(all).length > 0;
  if (!changed && state.revision !== revision) setState(opening(unit));

  const ticks = useTicks(form.schedule, form.timezone);
  const previewed = usePlan(Object.keys(edits).length ? { unitId, ...edits } : null);
  const saving = useChange(async () => {
    await save({ unitId, revision, ...all });
    window.location.hash = pipelineLink(unitId);
  });
  const overtaken = changed && state.revision !== revision;
  const sound = isSound(form, ticks) && isComplete(form);
  const change = (more: Partial<Form>) => {
    saving.reset();
    setState((now) => ({ ...now, form: edited(now.form, more) }));
  };
  const props = { form, change, endpoints };
  return (
    <>
      {form.kind === "http" && <ListPanel {...props} />}
      <SettingsPanel {...props} ticks={ticks} />
      {changed && <Reload reason={previewed.plan?.reload} />}
      {overtaken && (
        <Overtaken what="This pipeline" onReplace={saving.mutate}>
          That happened after you began to edit. Discard your changes to see it.
        </Overtaken>
      )}
      {!(overtaken && hasCode(saving.error, "CONFLICT")) && (
        <Failure title="Not saved" error={saving.error} />
      )}
      <Group gap="xs">
        <Button variant="outline" color="red" mr="auto" onClick={() => setRemoving(true)}>
          Remove
        </Button>
        <SteadyButton variant="default" disabled={!changed} onClick={() => setState(opening(unit))}>
          Discard
        </SteadyButton>
        <SteadyButton
          disabled={!changed || overtaken || !sound || saving.isPending}
          onClick={() => saving.mutate()}
        >
          Save
        </SteadyButton>
      </Group>
      {removing && (
        <Dialog
          title={`Remove ${unitId}?`}
          verb="Remove"
          action={() => remove(unitId, revision).then(() => window.location.replace(OVERVIEW))}
          onClose={() => setRemoving(false)}
          destructive
        >
          It is taken out of the config file, with any settings that do not show here, and a run of
          it is stopped. Its tables and its state stay.
        </Dialog>
      )}
    </>
  );
}
