import { Group, SegmentedControl, Table, VisuallyHidden } from "@mantine/core";
import { useSessionStorage } from "@mantine/hooks";
import { isBusy, type Summary } from "../api/units";
import { Empty } from "../ui/Empty";
import { fold } from "../ui/format";
import { paged } from "../ui/paging";
import { SearchBox } from "../ui/SearchBox";
import { HEALTH } from "../ui/Status";
import { PipelineRow, route } from "./PipelineRow";
import { trouble, urgency } from "./trouble";

const VIEWS = {
  All: () => true,
  Attention: (unit: Summary) => urgency(unit) > 0,
  Running: isBusy,
  Paused: (unit: Summary) => unit.paused,
};
type View = keyof typeof VIEWS;

const words = (unit: Summary) =>
  [unit.unitId, route(unit), HEALTH[unit.health][0], unit.failure && "failed", trouble(unit)]
    .filter(Boolean)
    .join(" ");

// Warnings come and go with each run, and rows must not move from under the pointer for that.
const rank = (unit: Summary) => Math.max(1, urgency(unit));

export function PipelineList({ units }: { units: Summary[] }) {
  const [place, setPlace] = useSessionStorage({
    key: "headwater-list",
    defaultValue: { view: "All" as View, search: "", offset: 0 },
    getInitialValueInEffect: false,
  });
  const found = units
    .filter((unit) => fold(words(unit)).includes(fold(place.search)))
    .sort((one, other) => rank(other) - rank(one));
  const { rows, pager } = paged(found.filter(VIEWS[place.view]), 25, [
    place.offset,
    (offset) => setPlace({ ...place, offset }),
  ]);
  return (
    <>
      <Group component="header" justify="space-between" gap="xs">
        <SegmentedControl<View>
          size="xs"
          aria-label="Show"
          withItemsBorders={false}
          styles={{ label: { paddingInline: 9 } }}
          value={place.view}
          onChange={(view) => setPlace({ ...place, view, offset: 0 })}
          data={Object.entries(VIEWS).map(([name, test]) => ({
            value: name as View,
            label: `${name} ${found.filter(test).length}`,
          }))}
        />
        <SearchBox
          label="Find a pipeline or an error"
          value={place.search}
          onChange={(search) => setPlace({ ...place, search, offset: 0 })}
        />
      </Group>
      {rows.length ? (
        <Table className="pipelines" verticalSpacing={10}>
          <Table.Thead>
            <Table.Tr>
              <Table.Th>Pipeline</Table.Th>
              <Table.Th w={112}>Health</Table.Th>
              <Table.Th w="29%">Last run</Table.Th>
              <Table.Th w={140}>Next run</Table.Th>
              <Table.Th w={170} className="wide-only">
                Recent runs
              </Table.Th>
              <Table.Th w={196}>
                <VisuallyHidden>Actions</VisuallyHidden>
              </Table.Th>
            </Table.Tr>
          </Table.Thead>
          <Table.Tbody>
            {rows.map((unit) => (
              <PipelineRow key={unit.unitId} unit={unit} />
            ))}
          </Table.Tbody>
        </Table>
      ) : (
        <Empty title="No pipeline matches">Try another view or search.</Empty>
      )}
      {pager}
    </>
  );
}
