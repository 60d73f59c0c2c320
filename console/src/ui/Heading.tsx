import { Anchor } from "@mantine/core";
import { useDocumentTitle } from "@mantine/hooks";
import { useEffect, useRef } from "react";
import { OVERVIEW } from "../shell/routes";
import { Name } from "./Name";

/** A page's title. It takes the focus, as a page load would reset it. */
export function Heading({ children }: { children: string }) {
  const heading = useRef<HTMLHeadingElement>(null);
  useDocumentTitle(`${children} · headwater`);
  useEffect(() => {
    heading.current?.focus({ preventScroll: true });
    window.scrollTo(0, 0);
  }, []);
  return (
    <h1 ref={heading} tabIndex={-1}>
      <Name>{children}</Name>
    </h1>
  );
}

export function BackLink() {
  return (
    <Anchor href={OVERVIEW} size="xs" c="dimmed">
      ← All pipelines
    </Anchor>
  );
}
