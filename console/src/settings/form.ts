import type { UnitInput } from "../api/changes";
import type { Endpoint } from "../api/server";
import type { Filter, Unit } from "../api/units";
import { NO_FILTER } from "../filters/filter";
import { ALL, datasetsOf } from "../filters/scope";
import { columnsOf, hasTwins, httpOf, type List, listOf, newList, withNames } from "../http/lists";
import type { Timing } from "../pipeline/ScheduleFields";

/** A pipeline's settings while they are being typed. */
export interface Form extends Timing {
  /** Its source's type. */
  kind: string;
  unitId: string;
  sourceEndpointId: string;
  sinkEndpointId: string;
  table: string;
  prefix: string;
  datasets: string[];
  mode: string;
  filter: Filter;
  list: List;
}

export interface FormProps {
  form: Form;
  change: (changes: Partial<Form>) => void;
}

export const isName = (text: string) => /^\w[\w-]*$/.test(text);

export const sourcesFor = (kind: string, endpoints: Endpoint[]) =>
  endpoints.filter(({ type }) => type === kind);

export const hasManyDatasets = ({ datasets }: Form) => datasets.length > 1 || datasets[0] === ALL;

export const isComplete = ({ kind, datasets, list }: Form) =>
  kind === "jira" ? datasets.length > 0 : !hasTwins(list);

export function newForm(kind: string, source: Endpoint, sink: Endpoint): Form {
  return {
    kind,
    unitId: "",
    sourceEndpointId: source.id,
    sinkEndpointId: sink.id,
    table: "",
    prefix: "",
    schedule: "",
    timezone: "UTC",
    datasets: ["issues"],
    mode: "cdm",
    filter: NO_FILTER,
    list: newList(),
  };
}

export function formOf(unit: Unit): Form {
  return {
    kind: unit.sourceType,
    unitId: unit.unitId,
    sourceEndpointId: unit.sourceEndpointId,
    sinkEndpointId: unit.sinkEndpointId,
    table: unit.table ?? "",
    prefix: unit.prefix ?? "",
    schedule: unit.schedule ?? "",
    timezone: unit.timezone,
    datasets: datasetsOf(unit),
    mode: unit.mode ?? "",
    filter: unit.filter ?? NO_FILTER,
    list: listOf(unit.http ?? {}, unit.table ?? unit.unitId),
  };
}

export function edited(before: Form, changes: Partial<Form>): Form {
  const form = { ...before, ...changes };
  return { ...form, list: withNames(form.list, form.table.trim() || form.unitId) };
}

/** All but the timing, which no preview depends on. */
export function inputOf(form: Form): UnitInput {
  const { kind, unitId, sourceEndpointId, sinkEndpointId, datasets, mode, filter, list } = form;
  const table = form.table.trim();
  const output = { unitId, sourceEndpointId, sinkEndpointId, prefix: form.prefix.trim() };
  if (kind === "http") {
    return { ...output, table, http: httpOf(list), columns: columnsOf(list, table || unitId) };
  }
  if (kind !== "jira") return { ...output, table };
  const chosen = hasManyDatasets(form) ? { datasets } : { dataset: datasets[0], table };
  return { ...output, ...chosen, mode, filter };
}

export const timingOf = ({ schedule, timezone }: Form) => ({ schedule: schedule.trim(), timezone });

/** The fields of `now` that are not as in `before`. What is left out of a save stays as it is. */
export function changes<Fields extends object>(before: Fields, now: Fields): Partial<Fields> {
  const differs = ([name, value]: [string, unknown]) =>
    JSON.stringify(value) !== JSON.stringify(before[name as keyof Fields]);
  return Object.fromEntries(Object.entries(now).filter(differs)) as Partial<Fields>;
}
