import { Table } from "@mantine/core";
import type { Run } from "../api/units";
import { Figure } from "../ui/Figure";
import { duration } from "../ui/format";
import { runLook, Status } from "../ui/Status";
import { Time } from "../ui/Time";
import { ending } from "./Aftermath";
import { kindOf, triggerOf } from "./kinds";

/** A run's figures, and under them its error and warnings. */
export function RunRows({ run }: { run: Run }) {
  const remarks = run.error !== null || ending(run) !== null || run.warnings.length > 0;
  return (
    <>
      <Table.Tr style={remarks ? { borderBottom: 0 } : undefined}>
        <Table.Td>
          <Status look={runLook(run)} />
        </Table.Td>
        <Table.Td>
          <Time value={run.startedAt} />
          <div className="quiet narrow-only">
            {kindOf(run)} · {triggerOf(run)}
          </div>
        </Table.Td>
        <Table.Td className="not-narrow">{kindOf(run)}</Table.Td>
        <Table.Td className="not-narrow nowrap">{triggerOf(run)}</Table.Td>
        <Table.Td className="wide-only quiet">{run.worker}</Table.Td>
        <Table.Td className="number nowrap not-narrow">{duration(run.duration)}</Table.Td>
        <Figure value={run.read} className="not-narrow" />
        <Figure value={run.written} />
        <Figure value={run.dropped} className="wide-only" />
        <Figure value={run.marked} className="not-narrow" />
        <Figure value={run.setAside} className="wide-only" />
        <Figure value={run.requests} className="not-narrow" />
      </Table.Tr>
      {remarks && (
        <Table.Tr>
          <Table.Td colSpan={12} pt={0} pl={31} fz={13} className="prose">
            <div>{ending(run)}</div>
            <div className="toned" data-tone="bad">
              {run.error}
            </div>
            <div className="toned" data-tone="warn">
              {run.warnings.map((warning) => `Warning: ${warning}`).join("\n")}
            </div>
          </Table.Td>
        </Table.Tr>
      )}
    </>
  );
}
