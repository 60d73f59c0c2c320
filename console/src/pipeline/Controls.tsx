import { Group } from "@mantine/core";
import { useState } from "react";
import { pause } from "../api/changes";
import { canStart, isJira, type Unit } from "../api/units";
import { useDraft } from "../filters/draft";
import { CancelButton, RunButton } from "../runs/RunButtons";
import { BackfillDialog, SweepDialog, UnsavedDialog } from "../runs/RunDialogs";
import { ActionButton, SteadyButton } from "../ui/Buttons";

const DIALOGS = { Sweep: SweepDialog, Backfill: BackfillDialog, Unsaved: UnsavedDialog };

export function Controls({ unit }: { unit: Unit }) {
  const [asking, setAsking] = useState<keyof typeof DIALOGS | null>(null);
  const draft = useDraft(unit);
  const { unitId, paused } = unit;
  const Asking = asking && DIALOGS[asking];
  const opener = (name: "Sweep" | "Backfill", possible: boolean) => (
    <SteadyButton variant="default" disabled={!possible} onClick={() => setAsking(name)}>
      {name}
    </SteadyButton>
  );
  return (
    <Group gap="xs" className="controls">
      {(unit.schedule || paused) && (
        <ActionButton variant="default" action={() => pause(unitId, !paused)}>
          {paused ? "Resume" : "Pause"}
        </ActionButton>
      )}
      {unit.canBackfill && opener("Backfill", unit.health !== "BLOCKED")}
      {(isJira(unit) || unit.canVerify) && opener("Sweep", canStart(unit))}
      <CancelButton unit={unit} />
      <RunButton
        unit={unit}
        instead={draft.changed ? async () => setAsking("Unsaved") : undefined}
      />
      {Asking && <Asking unit={unit} onClose={() => setAsking(null)} />}
    </Group>
  );
}
