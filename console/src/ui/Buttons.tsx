import { Button, type ButtonProps } from "@mantine/core";
import { createContext, type MouseEvent, use, useRef } from "react";

interface SteadyProps extends ButtonProps {
  onClick: (event: MouseEvent) => void;
  "aria-label"?: string;
}

/** It keeps the keyboard's focus when it is disabled, which a plain button does not. */
export function SteadyButton({ disabled, onClick, ...props }: SteadyProps) {
  return (
    <Button
      {...props}
      aria-disabled={disabled}
      data-disabled={disabled || undefined}
      onClick={(event) => disabled || onClick(event)}
    />
  );
}

export type Action = () => Promise<unknown>;

/** Carries out an action, and shows its failure wherever the page is scrolled to. */
export const Perform = createContext(async (_: Action) => {});

/** Acts once, however impatiently it is pressed. */
export function ActionButton({
  action,
  ...props
}: Omit<SteadyProps, "onClick"> & { action: Action }) {
  const perform = use(Perform);
  const acting = useRef(false);
  async function act({ detail }: MouseEvent) {
    if (acting.current || detail > 1) return;
    acting.current = true;
    await perform(action);
    acting.current = false;
  }
  return <SteadyButton {...props} onClick={act} />;
}
