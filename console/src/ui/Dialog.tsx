import { Button, Group, Modal, Stack } from "@mantine/core";
import { type ReactNode, useEffect, useRef, useState } from "react";
import { useChange } from "../api/cache";
import type { Action } from "./Buttons";
import { Failure } from "./Notice";

interface SheetProps {
  title: string;
  onClose: () => void;
  size?: number;
  children: ReactNode;
}

/** Mount it to open it. Afterwards the focus goes back to what had it, or else to the page. */
export function Sheet({ size = 480, ...props }: SheetProps) {
  const [opener] = useState(document.activeElement as HTMLElement | null);
  useEffect(
    () => () =>
      (opener?.isConnected ? opener : document.querySelector("h1"))?.focus({ preventScroll: true }),
    [opener],
  );
  return <Modal opened closeOnClickOutside={false} size={size} {...props} />;
}

interface Props extends SheetProps {
  verb: string;
  action: Action;
  destructive?: boolean;
  disabled?: boolean;
  /** Takes a way to carry out another action in place of the main one. */
  otherwise?: (carryOut: (action: Action) => void) => ReactNode;
}

/** Asks before an action, and stays open with the reason if it fails. */
export function Dialog(props: Props) {
  const { title, verb, action, onClose, destructive, disabled, children } = props;
  const change = useChange((chosen: Action) => chosen());
  const acting = useRef(false);
  function carryOut(chosen: Action) {
    if (acting.current) return;
    acting.current = true;
    change.mutateAsync(chosen).then(onClose, () => {
      acting.current = false;
    });
  }
  return (
    <Sheet title={title} onClose={onClose}>
      <form
        onSubmit={(event) => {
          event.preventDefault();
          carryOut(action);
        }}
      >
        <Stack>
          {children}
          {props.otherwise?.(carryOut)}
          <Failure title="That did not work" error={change.error} />
          <Group justify="flex-end" gap="xs">
            <Button variant="default" onClick={onClose} data-autofocus={destructive}>
              Cancel
            </Button>
            <Button
              type="submit"
              color={destructive ? "red" : undefined}
              disabled={disabled}
              loading={change.isPending}
              // The second half of the double click that opened the dialog can land here.
              onClick={(event) => event.detail > 1 && event.preventDefault()}
            >
              {verb}
            </Button>
          </Group>
        </Stack>
      </form>
    </Sheet>
  );
}
