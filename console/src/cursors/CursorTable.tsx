import { Group, Table, VisuallyHidden } from "@mantine/core";
import type { Cursor } from "../api/units";
import { SteadyButton } from "../ui/Buttons";
import { figure, inUtc, parseMoment } from "../ui/format";
import { Name } from "../ui/Name";
import { Time } from "../ui/Time";

export const holdsTime = (cursor: Cursor) =>
  cursor.dimension === "project" || cursor.key.endsWith("lastTimestamp");

interface Props {
  cursors: Cursor[];
  locked: boolean;
  onAsk: (to: "rewind" | "reset", cursor: Cursor) => void;
}

export function CursorTable({ cursors, locked, onAsk }: Props) {
  const projects = cursors[0]?.dimension === "project";
  const button = (label: string, to: "rewind" | "reset", cursor: Cursor) => (
    <SteadyButton
      size="compact-xs"
      variant="subtle"
      disabled={locked}
      aria-label={`${label} ${cursor.key}`}
      onClick={() => onAsk(to, cursor)}
    >
      {label}
    </SteadyButton>
  );
  return (
    <div className="scrolls">
      <Table>
        <Table.Thead>
          <Table.Tr>
            <Table.Th>{projects ? "Project" : "Cursor"}</Table.Th>
            <Table.Th>{projects ? "Latest update" : "Value"}</Table.Th>
            {projects && <Table.Th className="number">Issues</Table.Th>}
            <Table.Th>
              <VisuallyHidden>Actions</VisuallyHidden>
            </Table.Th>
          </Table.Tr>
        </Table.Thead>
        <Table.Tbody>
          {cursors.map((cursor) => (
            <Table.Tr key={cursor.key}>
              <Table.Td fw={600} className="prose">
                <Name>{cursor.key}</Name>
              </Table.Td>
              <Table.Td>
                <Value cursor={cursor} />
              </Table.Td>
              {projects && (
                <Table.Td className="number nowrap">
                  {figure(cursor.records ?? 0)}
                  {cursor.pending ? (
                    <div className="quiet">{figure(cursor.pending)} to fetch</div>
                  ) : null}
                </Table.Td>
              )}
              <Table.Td pl={0}>
                <Group gap={4} justify="flex-end">
                  {button("Rewind", "rewind", cursor)}
                  {button("Reset", "reset", cursor)}
                </Group>
              </Table.Td>
            </Table.Tr>
          ))}
        </Table.Tbody>
      </Table>
    </div>
  );
}

function Value({ cursor }: { cursor: Cursor }) {
  const moment = holdsTime(cursor) ? parseMoment(cursor.value) : null;
  if (moment === null) return <span className="prose">{cursor.value ?? "None yet"}</span>;
  return (
    <>
      <Time value={new Date(moment).toISOString()} />
      <div className="quiet not-narrow nowrap">{inUtc(moment)} UTC</div>
    </>
  );
}
