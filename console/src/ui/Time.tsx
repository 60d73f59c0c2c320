import { Tooltip } from "@mantine/core";
import { useInterval } from "@mantine/hooks";
import { createContext, type ReactNode, use, useState } from "react";
import { inUtc, relative } from "./format";

/** The server's clock, so that a browser whose clock is wrong still shows true ages. */
export const Now = createContext(0);

/** It runs on by itself, so that ages stay true while the server is away. */
export function Clock({ ahead, children }: { ahead: number; children: ReactNode }) {
  const [, setSeconds] = useState(0);
  useInterval(() => setSeconds((seconds) => seconds + 1), 1000, { autoInvoke: true });
  return <Now value={Date.now() + ahead}>{children}</Now>;
}

const LOCAL = new Intl.DateTimeFormat(undefined, { dateStyle: "medium", timeStyle: "long" });

export function Time({ value }: { value: string }) {
  const now = use(Now);
  const moment = Date.parse(value);
  const exact = (
    <>
      <div>{inUtc(moment)} UTC</div>
      {new Date(moment).getTimezoneOffset() !== 0 && <div>{LOCAL.format(moment)}</div>}
    </>
  );
  return (
    <Tooltip label={exact} events={{ hover: true, focus: false, touch: true }}>
      <time dateTime={value} className="nowrap">
        {relative(moment, now)}
      </time>
    </Tooltip>
  );
}
