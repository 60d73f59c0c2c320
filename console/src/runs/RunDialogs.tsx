import { Button, Checkbox } from "@mantine/core";
import { useState } from "react";
import { backfill, save, start, sweep } from "../api/changes";
import { isJira, type Unit } from "../api/units";
import { useDraft } from "../filters/draft";
import { Dialog } from "../ui/Dialog";
import { MomentPicker } from "../ui/MomentPicker";

interface Props {
  unit: Unit;
  onClose: () => void;
}

export function SweepDialog({ unit, onClose }: Props) {
  const [force, setForce] = useState(false);
  return (
    <Dialog
      title={`Sweep ${unit.unitId}`}
      verb="Sweep"
      action={() => sweep(unit.unitId, force)}
      onClose={onClose}
    >
      {isJira(unit)
        ? "A run that also compares every issue ID with Jira, to find what polls missed."
        : "A run that reads the whole list, writes what differs, and marks the rows that are gone."}
      {!isJira(unit) && (
        <Checkbox
          label="Mark them even if that is too many to take on trust"
          checked={force}
          onChange={(event) => setForce(event.target.checked)}
        />
      )}
    </Dialog>
  );
}

export function BackfillDialog({ unit, onClose }: Props) {
  const [since, setSince] = useState<string | null>(null);
  const [until, setUntil] = useState<string | null>(null);
  const backwards = since !== null && until !== null && until <= since;
  return (
    <Dialog
      title={`Backfill ${unit.unitId}`}
      verb="Backfill"
      action={() => backfill(unit.unitId, since ?? "", until)}
      disabled={!since || backwards}
      onClose={onClose}
    >
      A run that delivers again the {isJira(unit) ? "issues" : "records"} that were last changed in
      this span. No cursor moves. Outputs that append, such as files, get repeats.
      <MomentPicker label="From" value={since} onChange={setSince} />
      <MomentPicker
        label="To"
        blank="Now"
        value={until}
        onChange={setUntil}
        error={backwards ? "That is not after From." : undefined}
      />
    </Dialog>
  );
}

/** A run goes by the saved filter, whatever the preview on the page is showing. */
export function UnsavedDialog({ unit, onClose }: Props) {
  const { unitId, revision } = unit;
  const { filter, overtaken } = useDraft(unit);
  return (
    <Dialog
      title="Save the filter first?"
      verb="Save and run"
      action={() => save({ unitId, revision, filter }).then(() => start(unitId))}
      disabled={overtaken}
      onClose={onClose}
      otherwise={(carryOut) => (
        <Button variant="default" onClick={() => carryOut(() => start(unitId))}>
          Run with the saved filter
        </Button>
      )}
    >
      The filter has changes that are not saved, and a run goes by the saved one.
      {overtaken && " That was changed elsewhere meanwhile, so settle it under Filters."}
    </Dialog>
  );
}
