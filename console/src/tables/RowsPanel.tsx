import { SegmentedControl } from "@mantine/core";
import { useState } from "react";
import { useSettled } from "../api/cache";
import { type OutputTable, useRows } from "../api/data";
import type { Unit } from "../api/units";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Pager, useOffset } from "../ui/paging";
import { Records } from "../ui/Records";
import { SearchBox } from "../ui/SearchBox";
import { Status } from "../ui/Status";

const PAGE = 25;
const VIEWS = { All: null, Live: false, Marked: true };
type View = keyof typeof VIEWS;

export function RowsPanel({ unit, table }: { unit: Unit; table: OutputTable }) {
  const [view, setView] = useState<View>("All");
  const [typed, setTyped] = useState("");
  const [search] = useSettled(typed.trim());
  const [offset, turn] = useOffset(view + search);
  const which = { table: table.name, search, marked: VIEWS[view], offset, limit: PAGE };
  const query = useRows(unit, which);
  const tools = table.key.length > 0 && (
    <>
      <SegmentedControl<View>
        size="xs"
        aria-label="Rows"
        withItemsBorders={false}
        value={view}
        onChange={setView}
        data={Object.keys(VIEWS) as View[]}
      />
      <SearchBox label="Find by key" value={typed} onChange={setTyped} />
    </>
  );
  return (
    <Panel title={`Rows of ${table.name}`} tools={tools}>
      <Loaded query={query} what="the rows">
        {({ columns, rows, more }) => {
          const at = (name: string) => columns.findIndex((column) => column.name === name);
          const mark = (row: (typeof rows)[number]) =>
            row[at("_deleted_at")] && (
              <Status look={[row[at("_deleted_reason")] ?? "marked", "warn"]} />
            );
          return (
            <>
              {columns.length > 0 && <Records columns={columns} rows={rows} badge={mark} />}
              {!rows.length && <NoRows table={table} search={search} view={view} />}
              <Pager
                offset={offset}
                size={PAGE}
                shown={rows.length}
                total={search ? null : countOf(table, view)}
                more={more}
                onTurn={turn}
              />
            </>
          );
        }}
      </Loaded>
    </Panel>
  );
}

function countOf({ live, marked }: OutputTable, view: View): number | null {
  if (live === null || marked === null) return null;
  return { All: live + marked, Live: live, Marked: marked }[view];
}

function NoRows({ table, search, view }: { table: OutputTable; search: string; view: View }) {
  if (!table.columns.length) {
    return <Empty title="This table is not there yet">A run makes it.</Empty>;
  }
  const rows = view === "All" ? "row" : `${view.toLowerCase()} row`;
  return (
    <Empty title={search ? `No ${rows} has this key` : `No ${rows}s`}>
      {search && `The key is ${table.key.join("/")}. It must match exactly.`}
    </Empty>
  );
}
