import { Autocomplete, Group } from "@mantine/core";
import type { useTicks } from "../api/previews";
import { useTimeZones } from "../api/server";
import { fold } from "../ui/format";
import { takeFirst } from "../ui/takeFirst";

export interface Timing {
  schedule: string;
  timezone: string;
}
type Ticks = ReturnType<typeof useTicks>;

const PRESETS = new Map([
  ["* * * * *", "Every minute"],
  ["*/5 * * * *", "Every 5 minutes"],
  ["*/15 * * * *", "Every 15 minutes"],
  ["0 * * * *", "Every hour"],
  ["0 6 * * *", "Daily at 06:00"],
  ["0 6 * * 1-5", "Weekdays at 06:00"],
]);

export const describeSchedule = (schedule: string) => PRESETS.get(schedule) ?? schedule;

/** Only the server can tell what a variable stands for, and it does so when it saves. */
const hasVariable = (timing: Timing) => `${timing.schedule}${timing.timezone}`.includes("${");

export const isSound = (timing: Timing, ticks: Ticks) =>
  hasVariable(timing) || (ticks !== undefined && !ticks.scheduleProblem && !ticks.timezoneProblem);

interface Props {
  value: Timing;
  ticks: Ticks;
  onChange: (value: Timing) => void;
}

export function ScheduleFields({ value, ticks, onChange }: Props) {
  const zones = zonesLike(useTimeZones().data ?? [], value.timezone);
  const said = hasVariable(value) ? undefined : ticks;
  return (
    <>
      <Autocomplete
        label="Schedule"
        placeholder="None: it runs only on request"
        description={
          said?.nextRuns.length
            ? `Next: ${said.nextRuns.map((tick) => inZone(tick, value.timezone)).join(" · ")}`
            : "Cron: minute, hour, day, month, weekday"
        }
        error={said?.scheduleProblem}
        data={[...PRESETS.keys()]}
        filter={({ options, search }) => (!search || PRESETS.has(search) ? options : [])}
        renderOption={({ option }) => (
          <Group justify="space-between" flex={1}>
            {PRESETS.get(option.value)}
            <code className="quiet">{option.value}</code>
          </Group>
        )}
        value={value.schedule}
        onChange={(schedule) => onChange({ ...value, schedule })}
      />
      {/* What stands in the field is what is saved, whether it was picked or typed. */}
      <Autocomplete
        label="Time zone"
        placeholder="A city, such as Berlin"
        selectFirstOptionOnChange
        onKeyDown={takeFirst}
        // Its list would cover Save for someone who only tabs past.
        openOnFocus={false}
        error={said?.timezoneProblem}
        data={zones}
        filter={({ options }) => options}
        value={value.timezone}
        onChange={(timezone) => onChange({ ...value, timezone })}
        onFocus={(event) => event.target.select()}
      />
    </>
  );
}

/** The zone itself first, then those of a city that begins so. */
function zonesLike(zones: string[], search: string): string[] {
  const wanted = fold(search).replaceAll(" ", "_");
  const rank = (zone: string) => (zone === wanted ? 0 : zone.includes(`/${wanted}`) ? 1 : 2);
  return zones
    .filter((zone) => fold(zone).includes(wanted))
    .sort((one, other) => rank(fold(one)) - rank(fold(other)))
    .slice(0, 50);
}

function inZone(moment: string, timeZone: string): string {
  const spelled = (zone: string) =>
    new Date(moment).toLocaleString("en-GB", {
      timeZone: zone,
      weekday: "short",
      day: "numeric",
      month: "short",
      hour: "2-digit",
      minute: "2-digit",
    });
  try {
    return spelled(timeZone);
  } catch {
    return `${spelled("UTC")} UTC`; // the server may know a zone that this browser does not
  }
}
