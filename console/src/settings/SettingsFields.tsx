import { MultiSelect, Select, TextInput } from "@mantine/core";
import { useDatasets } from "../api/jira";
import type { Endpoint } from "../api/server";
import { ALL } from "../filters/scope";
import { takeFirst } from "../ui/takeFirst";
import { type FormProps, hasManyDatasets, sourcesFor } from "./form";

const MODES = [
  { value: "cdm", label: "cdm: flat rows" },
  { value: "raw", label: "raw: Jira's own JSON" },
];

type Props = FormProps & { endpoints: Endpoint[] };

function select({ form, change }: FormProps, name: "sourceEndpointId" | "sinkEndpointId" | "mode") {
  return {
    allowDeselect: false,
    value: form[name],
    onChange: (picked: string | null) => picked && change({ [name]: picked }),
  };
}

export function SourceField(props: Props) {
  const { form, endpoints } = props;
  return (
    <Select
      label={form.kind === "jira" ? "Jira site" : "Endpoint"}
      data={sourcesFor(form.kind, endpoints).map(({ id }) => id)}
      {...select(props, "sourceEndpointId")}
    />
  );
}

export function DatasetFields(props: FormProps) {
  const { form, change } = props;
  const known = useDatasets().data ?? [];
  const offered = known.filter(({ modes }) => modes.includes(form.mode)).map(({ name }) => name);
  const lacking = known.find(({ name }) => form.datasets.includes(name) && !offered.includes(name));
  return (
    <>
      <MultiSelect
        label="Datasets"
        className="picker"
        searchable
        selectFirstOptionOnChange
        onKeyDown={takeFirst}
        description="Each gets a table."
        error={
          form.datasets.length
            ? lacking && `${lacking.name} is only in cdm.`
            : "Choose at least one."
        }
        data={[...new Set([ALL, ...offered, ...form.datasets])]}
        value={form.datasets}
        onChange={(names) =>
          change({ datasets: names.at(-1) === ALL ? [ALL] : names.filter((it) => it !== ALL) })
        }
      />
      <Select label="Mode" data={MODES} {...select(props, "mode")} />
    </>
  );
}

export function OutputFields(props: Props) {
  const { form, change, endpoints } = props;
  const sinks = endpoints.filter(({ id, hasTables }) => hasTables || id === form.sinkEndpointId);
  const hasTables = sinks.find(({ id }) => id === form.sinkEndpointId)?.hasTables;
  const many = form.kind === "jira" && hasManyDatasets(form);
  const text = (name: "table" | "prefix") => ({
    autoComplete: "off",
    value: form[name],
    onChange: (event: { target: HTMLInputElement }) => change({ [name]: event.target.value }),
  });
  return (
    <>
      <Select
        label="Output"
        data={sinks.map(({ id, type }) => ({ value: id, label: `${id} (${type})` }))}
        {...select(props, "sinkEndpointId")}
      />
      {hasTables && !many && (
        <TextInput
          label="Table"
          placeholder={form.unitId || "The pipeline's name"}
          {...text("table")}
        />
      )}
      {hasTables && (many || form.list.children.length > 0) && (
        <TextInput
          label="Prefix"
          placeholder="None"
          description={`Goes before the name of each ${many ? "dataset" : "child"}'s table.`}
          {...text("prefix")}
        />
      )}
    </>
  );
}
