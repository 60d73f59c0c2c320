import type { ButtonProps } from "@mantine/core";
import { cancel, start } from "../api/changes";
import { canStart, isBusy, type Summary } from "../api/units";
import { type Action, ActionButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";

// Each has its own place, so a press that comes a moment late cannot do the opposite.

interface Props extends ButtonProps {
  unit: Summary;
}

export function RunButton({ unit, instead, ...props }: Props & { instead?: Action }) {
  return (
    <ActionButton
      aria-label={`Run now: ${unit.unitId}`}
      leftSection={<Icon name="play" size={13} />}
      disabled={!canStart(unit)}
      action={instead ?? (() => start(unit.unitId))}
      {...props}
    >
      Run now
    </ActionButton>
  );
}

export function CancelButton({ unit, ...props }: Props) {
  return (
    <ActionButton
      aria-label={`Cancel: ${unit.unitId}`}
      variant="default"
      disabled={!isBusy(unit)}
      action={() => cancel(unit.unitId)}
      {...props}
    >
      Cancel
    </ActionButton>
  );
}
