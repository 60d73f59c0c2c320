import { Button, Group, TextInput } from "@mantine/core";
import { useState } from "react";
import { setCursor } from "../api/changes";
import type { Cursor, Unit } from "../api/units";
import { Dialog } from "../ui/Dialog";
import { parseMoment } from "../ui/format";
import { MomentPicker } from "../ui/MomentPicker";
import { holdsTime } from "./CursorTable";
import { Effect } from "./Effect";

const HOURS = { "1 hour": 1, "1 day": 24, "7 days": 7 * 24, "30 days": 30 * 24 };

interface Props {
  unit: Unit;
  /** As it was seen. The server refuses the rewind if it has moved since. */
  cursor: Cursor;
  onClose: () => void;
}

export function RewindDialog({ unit, cursor, onClose }: Props) {
  const [value, setValue] = useState(cursor.value);
  const from = holdsTime(cursor) ? parseMoment(cursor.value) : null;
  const skips = isAhead(cursor, value ?? "");
  const error = skips ? "That is past the cursor, and would skip records." : undefined;
  const rewinds = Boolean(value) && value !== cursor.value && !skips;
  return (
    <Dialog
      title={`Rewind ${cursor.key}`}
      verb="Rewind"
      action={() => setCursor(unit.unitId, cursor.key, value ?? "", cursor.value ?? "")}
      disabled={!rewinds}
      onClose={onClose}
    >
      {holdsTime(cursor) ? (
        <MomentPicker label="Rewind to" value={value} onChange={setValue} error={error} />
      ) : (
        <TextInput
          label="Rewind to"
          data-autofocus
          value={value ?? ""}
          error={error}
          onChange={(event) => setValue(event.target.value)}
        />
      )}
      {from !== null && (
        <Group gap={6}>
          <span className="quiet">Go back</span>
          {Object.entries(HOURS).map(([label, hours]) => (
            <Button
              key={label}
              size="compact-xs"
              variant="default"
              onClick={() => setValue(new Date(from - hours * 3_600_000).toISOString())}
            >
              {label}
            </Button>
          ))}
        </Group>
      )}
      {rewinds ? (
        <Effect unit={unit} cursorKey={cursor.key} value={value} />
      ) : (
        <div className="effect quiet">
          Choose an earlier point to see what the next run will do.
        </div>
      )}
    </Dialog>
  );
}

function isAhead(cursor: Cursor, value: string): boolean {
  if (cursor.value === null) return false;
  if (holdsTime(cursor)) return Date.parse(value) > Date.parse(cursor.value);
  // IDs that are not numbers may have no order at all.
  return (
    [value, cursor.value].every((id) => /^\d+$/.test(id)) && BigInt(value) > BigInt(cursor.value)
  );
}
