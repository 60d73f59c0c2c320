import {
  ActionIcon,
  Anchor,
  Group,
  useComputedColorScheme,
  useMantineColorScheme,
} from "@mantine/core";
import { type Server, useSignOut } from "../api/server";
import { ActionButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { Brand } from "./Brand";
import { OVERVIEW } from "./routes";

export function TopBar({ server }: { server?: Server }) {
  const signOut = useSignOut();
  // Without keepTransitions, Mantine adds an inline <style> element.
  const { setColorScheme } = useMantineColorScheme({ keepTransitions: true });
  const other = useComputedColorScheme() === "dark" ? "light" : "dark";
  return (
    <header className="top">
      <Group className="page" h={52} gap="xs" wrap="nowrap">
        <Anchor href={OVERVIEW} underline="never" mr="auto">
          <Brand />
        </Anchor>
        {server && (
          <span className="quiet not-narrow">
            {server.configFile} · {server.execution === "workers" && "runs on workers · "}v
            {server.version}
          </span>
        )}
        <ActionIcon
          variant="default"
          size={30}
          aria-label={`Use the ${other} theme`}
          onClick={() => setColorScheme(other)}
        >
          <Icon name={other === "dark" ? "moon" : "sun"} />
        </ActionIcon>
        {server && (
          <ActionButton variant="default" size="xs" action={signOut}>
            Sign out
          </ActionButton>
        )}
      </Group>
    </header>
  );
}
