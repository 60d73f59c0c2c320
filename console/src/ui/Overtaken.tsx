import { Button } from "@mantine/core";
import type { ReactNode } from "react";
import { Notice } from "./Notice";

interface Props {
  what: string;
  onReplace: () => void;
  children: ReactNode;
}

/** Its button is far from Save and takes no focus, so that no second click or Enter reaches it. */
export function Overtaken({ what, onReplace, children }: Props) {
  return (
    <Notice tone="bad" title={`${what} was changed elsewhere`}>
      <div>{children}</div>
      <Button
        size="xs"
        color="red"
        variant="outline"
        mt="xs"
        onClick={(event) => event.detail < 2 && onReplace()}
      >
        Replace with mine
      </Button>
    </Notice>
  );
}
