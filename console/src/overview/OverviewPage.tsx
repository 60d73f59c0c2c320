import { Button, Code, Group } from "@mantine/core";
import { useUnits } from "../api/units";
import { NEW_HTTP, NEW_JIRA } from "../shell/routes";
import { Empty } from "../ui/Empty";
import { Heading } from "../ui/Heading";
import { Loaded } from "../ui/Loaded";
import { PipelineList } from "./PipelineList";

export function OverviewPage() {
  const link = (href: string, label: string) => (
    <Button component="a" href={href} variant="default" px="sm">
      {label}
    </Button>
  );
  return (
    <>
      <Group justify="space-between">
        <Heading>Pipelines</Heading>
        <Group gap="xs">
          {link(NEW_JIRA, "New Jira pipeline")}
          {link(NEW_HTTP, "New HTTP pipeline")}
        </Group>
      </Group>
      <div className="panel">
        <Loaded query={useUnits()} what="the pipelines">
          {(units) =>
            units.length ? (
              <PipelineList units={units} />
            ) : (
              <Empty title="No pipelines yet">
                Create one here, or add it under <Code>pipelines</Code> in the config file. It shows
                up without a restart.
              </Empty>
            )
          }
        </Loaded>
      </div>
    </>
  );
}
