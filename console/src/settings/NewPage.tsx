import { Button, Code, Group, Stack, TextInput } from "@mantine/core";
import { useState } from "react";
import { useChange } from "../api/cache";
import { save } from "../api/changes";
import { usePlan, useTicks } from "../api/previews";
import { type Endpoint, useEndpoints } from "../api/server";
import { useUnits } from "../api/units";
import { FilterFields } from "../filters/FilterFields";
import { jqlError, Preview } from "../filters/Preview";
import { RefreshButton } from "../filters/RefreshButton";
import { useScope } from "../filters/scope";
import { isSound } from "../pipeline/ScheduleFields";
import { OVERVIEW, pipelineLink } from "../shell/routes";
import { Empty } from "../ui/Empty";
import { fold } from "../ui/format";
import { BackLink, Heading } from "../ui/Heading";
import { Loaded } from "../ui/Loaded";
import { Failure } from "../ui/Notice";
import { Panel } from "../ui/Panel";
import {
  edited,
  type Form,
  type FormProps,
  inputOf,
  isComplete,
  isName,
  newForm,
  sourcesFor,
  timingOf,
} from "./form";
import { ListPanel, SettingsPanel } from "./Panels";

const KINDS = { jira: "Jira", http: "HTTP" };

export function NewPage({ kind }: { kind: keyof typeof KINDS }) {
  return (
    <>
      <div>
        <BackLink />
        <Heading>{`New ${KINDS[kind]} pipeline`}</Heading>
      </div>
      <Loaded query={useEndpoints()} what="the endpoints">
        {(endpoints) => {
          const [source] = sourcesFor(kind, endpoints);
          const sink = endpoints.find(({ hasTables }) => hasTables);
          if (source && sink) {
            return <NewForm start={newForm(kind, source, sink)} endpoints={endpoints} />;
          }
          return (
            <div className="panel">
              <Empty title={`There is no ${source ? "database or files" : KINDS[kind]} endpoint`}>
                Add one under <Code>endpoints</Code> in the config file. Endpoints hold credentials,
                so the console does not create them.
              </Empty>
            </div>
          );
        }}
      </Loaded>
    </>
  );
}

function NewForm({ start, endpoints }: { start: Form; endpoints: Endpoint[] }) {
  const [form, setForm] = useState(start);
  const change = (changes: Partial<Form>) => setForm((now) => edited(now, changes));
  const ticks = useTicks(form.schedule, form.timezone);
  const { unitId } = form;
  const create = useChange(async () => {
    // The empty revision makes the server refuse a name that is taken, instead of changing that unit.
    await save({ ...inputOf(form), ...timingOf(form), revision: "" });
    window.location.hash = pipelineLink(unitId);
  });
  const taken = useUnits().data?.some((unit) => fold(unit.unitId) === fold(unitId));
  const named = isName(unitId) && !taken;
  const props = { form, change, endpoints };
  const settings = (
    <SettingsPanel {...props} ticks={ticks}>
      <TextInput
        label="Name"
        required
        autoComplete="off"
        value={unitId}
        error={
          taken && !create.isPending
            ? "There is a pipeline of this name already."
            : unitId && !isName(unitId) && "Use only letters, digits, - and _."
        }
        onChange={(event) => change({ unitId: event.target.value.trim() })}
      />
    </SettingsPanel>
  );
  return (
    <>
      {form.kind === "http" ? (
        <>
          <ListPanel {...props} />
          {settings}
        </>
      ) : (
        <div className="columns panels">
          {settings}
          <NewFilters {...props} named={named} />
        </div>
      )}
      <Failure title="Not created" error={create.error} />
      <Group justify="flex-end" gap="xs">
        <Button component="a" href={OVERVIEW} variant="default">
          Cancel
        </Button>
        <Button
          disabled={!named || !isComplete(form) || !isSound(form, ticks)}
          loading={create.isPending}
          onClick={() => create.mutate()}
        >
          Create pipeline
        </Button>
      </Group>
    </>
  );
}

function NewFilters({ form, change, named }: FormProps & { named: boolean }) {
  const { sourceEndpointId, datasets, filter } = form;
  const scope = useScope(datasets);
  const ready = named && datasets.length > 0;
  const previewed = usePlan(ready ? inputOf(form) : null);
  return (
    <Panel title="Filters" tools={<RefreshButton endpointId={sourceEndpointId} />}>
      <Stack p="md">
        <FilterFields
          key={sourceEndpointId}
          scope={scope}
          endpointId={sourceEndpointId}
          filter={filter}
          jqlError={jqlError(previewed)}
          onChange={(filter) => change({ filter })}
        />
        {ready ? (
          <Preview previewed={previewed} scope={scope} />
        ) : (
          <span className="quiet">Name the pipeline to see what its first run would load.</span>
        )}
      </Stack>
    </Panel>
  );
}
