import { CloseButton } from "@mantine/core";
import { useWindowEvent } from "@mantine/hooks";
import { type ReactNode, useEffect } from "react";
import { useChange } from "../api/cache";
import { type Action, Perform } from "../ui/Buttons";
import { Failure } from "../ui/Notice";

const TIME_TO_READ = 10_000;

interface Props {
  /** Whether the server is away or its config is broken, which is why most actions fail. */
  troubled: boolean;
  children: ReactNode;
}

/** A failure shows until it is closed, the next action or page, or soon after the trouble ends. */
export function Actions({ troubled, children }: Props) {
  const { mutateAsync, error, reset } = useChange((action: Action) => action());
  useWindowEvent("hashchange", reset);
  useEffect(() => {
    if (!error || troubled) return;
    const timer = setTimeout(reset, TIME_TO_READ);
    return () => clearTimeout(timer);
  }, [error, troubled, reset]);
  async function perform(action: Action) {
    await mutateAsync(action).catch(() => {});
  }
  return (
    <Perform value={perform}>
      {children}
      {error && (
        <div className="toast">
          <Failure title="That did not work" error={error} />
          <CloseButton size="sm" aria-label="Close" onClick={reset} />
        </div>
      )}
    </Perform>
  );
}
