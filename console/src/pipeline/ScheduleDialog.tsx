import { useState } from "react";
import { save } from "../api/changes";
import { useTicks } from "../api/previews";
import type { Unit } from "../api/units";
import { Dialog } from "../ui/Dialog";
import { Overtaken } from "../ui/Overtaken";
import { describeSchedule, isSound, ScheduleFields } from "./ScheduleFields";

export function ScheduleDialog({ unit, onClose }: { unit: Unit; onClose: () => void }) {
  const [opened] = useState(unit);
  const [timing, setTiming] = useState({ schedule: unit.schedule ?? "", timezone: unit.timezone });
  const ticks = useTicks(timing.schedule, timing.timezone);
  const schedule = timing.schedule.trim() || null;
  const differs = schedule !== unit.schedule || timing.timezone !== unit.timezone;
  const overtaken =
    differs && (unit.schedule !== opened.schedule || unit.timezone !== opened.timezone);
  const action = () =>
    save({ unitId: unit.unitId, revision: unit.revision, schedule, timezone: timing.timezone });
  return (
    <Dialog
      title={`Schedule of ${unit.unitId}`}
      verb="Save"
      action={action}
      disabled={!differs || overtaken || !isSound(timing, ticks)}
      onClose={onClose}
      otherwise={(carryOut) =>
        overtaken && (
          <Overtaken what="The schedule" onReplace={() => carryOut(action)}>
            It is now: {unit.schedule ? describeSchedule(unit.schedule) : "none"} ({unit.timezone}).
          </Overtaken>
        )
      }
    >
      <ScheduleFields value={timing} ticks={ticks} onChange={setTiming} />
    </Dialog>
  );
}
