import { Group } from "@mantine/core";
import { useState } from "react";
import { SteadyButton } from "./Buttons";
import { figure } from "./format";

interface Props {
  offset: number;
  size: number;
  shown: number;
  /** Null where only `more` is known. */
  total: number | null;
  more?: boolean;
  onTurn: (offset: number) => void;
}

export function Pager({ offset, size, shown, total, more, onTurn }: Props) {
  const goesOn = more ?? offset + size < (total ?? 0);
  if (!offset && !goesOn) return null;
  const turn = (label: string, to: number, possible: boolean) => (
    <SteadyButton
      size="compact-xs"
      variant="default"
      disabled={!possible}
      onClick={() => onTurn(to)}
    >
      {label}
    </SteadyButton>
  );
  return (
    <Group component="footer" justify="flex-end" gap="xs">
      <span className="quiet" role="status">
        {figure(offset + 1)}–{figure(offset + shown)}
        {total !== null && ` of ${figure(total)}`}
      </span>
      {turn("Previous", offset - size, offset > 0)}
      {turn("Next", offset + size, goesOn)}
    </Group>
  );
}

/** Where a page begins. A new `search` goes back to the first. */
export function useOffset(search = ""): [number, (offset: number) => void] {
  const [place, setPlace] = useState({ offset: 0, search });
  return [place.search === search ? place.offset : 0, (offset) => setPlace({ offset, search })];
}

/** The same, or the last page's, if the list has shrunk. */
export const within = (offset: number, size: number, total: number) =>
  Math.min(offset, Math.max(0, Math.ceil(total / size) - 1) * size);

/** One page of `all`, and a footer that turns the pages. */
export function paged<Row>(all: Row[], size: number, [wanted, turn]: ReturnType<typeof useOffset>) {
  const offset = within(wanted, size, all.length);
  const rows = all.slice(offset, offset + size);
  const pager = (
    <Pager offset={offset} size={size} shown={rows.length} total={all.length} onTurn={turn} />
  );
  return { rows, pager };
}

export const usePaged = <Row,>(all: Row[], size: number) => paged(all, size, useOffset());
