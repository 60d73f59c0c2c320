import { Stack } from "@mantine/core";
import type { ReactNode } from "react";
import type { useTicks } from "../api/previews";
import type { Endpoint } from "../api/server";
import { ListEditor } from "../http/ListEditor";
import { ScheduleFields } from "../pipeline/ScheduleFields";
import { Panel } from "../ui/Panel";
import type { FormProps } from "./form";
import { DatasetFields, OutputFields, SourceField } from "./SettingsFields";

type Props = FormProps & { endpoints: Endpoint[] };

export function SettingsPanel({
  ticks,
  children,
  ...props
}: Props & { ticks: ReturnType<typeof useTicks>; children?: ReactNode }) {
  const { form, change } = props;
  return (
    <Panel title="Settings">
      <Stack p="md">
        <div className="columns fields">
          {children}
          {form.kind !== "http" && <SourceField {...props} />}
          {form.kind === "jira" && <DatasetFields {...props} />}
          <OutputFields {...props} />
          <ScheduleFields
            value={{ schedule: form.schedule, timezone: form.timezone }}
            ticks={ticks}
            onChange={change}
          />
        </div>
      </Stack>
    </Panel>
  );
}

export function ListPanel(props: Props) {
  const { form, change } = props;
  return (
    <Panel title="What to read">
      <Stack p="md">
        <div className="columns fields">
          <SourceField {...props} />
        </div>
        <ListEditor
          key={form.sourceEndpointId}
          endpointId={form.sourceEndpointId}
          list={form.list}
          onChange={(list, name) => change({ list, unitId: form.unitId || (name ?? "") })}
        />
      </Stack>
    </Panel>
  );
}
