import { Group } from "@mantine/core";
import { type ReactNode, useId } from "react";

interface Props {
  title: string;
  tools?: ReactNode;
  children: ReactNode;
}

export function Panel({ title, tools, children }: Props) {
  const id = useId();
  return (
    <section className="panel" aria-labelledby={id}>
      <Group component="header" justify="space-between" gap="xs">
        <h2 id={id} className="prose">
          {title}
        </h2>
        <Group gap="xs">{tools}</Group>
      </Group>
      {children}
    </section>
  );
}
