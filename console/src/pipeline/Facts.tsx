import { Anchor } from "@mantine/core";
import { type ReactNode, useState } from "react";
import type { Unit } from "../api/units";
import { datasetsOf } from "../filters/scope";
import { NextRun } from "../runs/NextRun";
import { Time } from "../ui/Time";
import { Proven } from "../verify/Proven";
import { ScheduleDialog } from "./ScheduleDialog";
import { describeSchedule } from "./ScheduleFields";

export function Facts({ unit }: { unit: Unit }) {
  const [editing, setEditing] = useState(false);
  return (
    <dl className="panel columns facts">
      <Fact name="Source" details={[unit.sourceType, datasetsOf(unit).join(", "), unit.mode]}>
        {unit.sourceEndpointId}
      </Fact>
      <Fact name="Output" details={[unit.sinkType, unit.table]}>
        {unit.sinkEndpointId}
      </Fact>
      <Fact name="Schedule" details={unit.schedule ? [unit.timezone] : []}>
        {unit.schedule ? describeSchedule(unit.schedule) : "None"}
        <Anchor
          component="button"
          size="xs"
          ml="xs"
          aria-label="Edit the schedule"
          onClick={() => setEditing(true)}
        >
          Edit
        </Anchor>
        {editing && <ScheduleDialog unit={unit} onClose={() => setEditing(false)} />}
      </Fact>
      <Fact name="Last success">
        {unit.lastSuccessAt ? <Time value={unit.lastSuccessAt} /> : "None yet"}
      </Fact>
      <Fact name="Next run">
        <NextRun unit={unit} />
      </Fact>
      <Fact name="Proven true">
        <Proven unit={unit} />
      </Fact>
    </dl>
  );
}

interface FactProps {
  name: string;
  details?: (string | null)[];
  children: ReactNode;
}

function Fact({ name, details = [], children }: FactProps) {
  return (
    <div>
      <dt className="quiet">{name}</dt>
      <dd>
        {children}
        <div className="quiet">{details.filter(Boolean).join(" · ")}</div>
      </dd>
    </div>
  );
}
