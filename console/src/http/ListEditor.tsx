import { Button, Group, Stack, TextInput } from "@mantine/core";
import { useMutation } from "@tanstack/react-query";
import { type Reading, readHttp } from "../api/http";
import { SteadyButton } from "../ui/Buttons";
import { Icon } from "../ui/Icon";
import { Failure } from "../ui/Notice";
import { ListFields } from "./ListFields";
import {
  addressOf,
  isWithheld,
  keyOf,
  type List,
  newList,
  type Sample,
  withDetected,
} from "./lists";
import { ReadingView } from "./ReadingView";

/** How many parents are tried, since the first may have no children to learn from. */
const TRIES = 5;

interface Props {
  endpointId: string;
  list: List;
  /** `name` is one that suits what was just read. */
  onChange: (list: List, name?: string) => void;
  /** For a child: records of its parent, or none until that has been read. */
  parents?: Sample[];
}

export function ListEditor({ endpointId, list, onChange, parents = [{}] }: Props) {
  const { settings, children, isSaved, alias: table } = list;
  const read = useMutation({
    mutationFn: () => firstWithRecords(endpointId, list, parents),
    // Options are taken from the latest render, so what was typed meanwhile is kept.
    onSuccess: ({ reading: { detection } }) => {
      if (detection && !isSaved) onChange(withDetected(list, detection), detection.name);
    },
  });
  const found = read.data?.reading.detection;
  const samples = (found?.records ?? []).slice(0, TRIES).map((values) => ({
    ...parents[read.data?.parent ?? 0],
    ...Object.fromEntries(found?.fields.map((name, at) => [`${table}.${name}`, values[at]]) ?? []),
  }));
  const obstacle = obstacleTo(list, parents);
  const [key] = keyOf(settings);
  const withChildren = (changed: List[]) => onChange({ ...list, children: changed });
  const readNow = () => obstacle || read.isPending || read.mutate();
  return (
    <Stack>
      <Group gap="xs" align="flex-start" wrap="nowrap">
        <TextInput
          label="Path"
          flex={1}
          placeholder="/orders"
          autoComplete="off"
          description={obstacle ?? "After the endpoint's URL. Reading sends only GET requests."}
          value={settings.path ?? ""}
          onChange={({ target }) =>
            onChange({ ...list, settings: { ...settings, path: target.value } })
          }
          onKeyDown={(event) => event.key === "Enter" && readNow()}
        />
        <SteadyButton mt={23} disabled={Boolean(obstacle) || read.isPending} onClick={readNow}>
          {read.isPending ? "Reading…" : "Read"}
        </SteadyButton>
      </Group>
      <Failure title="Could not read it" error={read.error} />
      {read.data && (
        <ReadingView
          reading={read.data.reading}
          onTake={found && isSaved ? () => onChange(withDetected(list, found)) : undefined}
        />
      )}
      {(isSaved || read.data) && (
        <ListFields
          settings={settings}
          fields={found?.fields ?? []}
          onChange={(changed) => onChange({ ...list, settings: changed })}
        />
      )}
      {children.map((child) => (
        <Child
          key={child.id}
          endpointId={endpointId}
          list={child}
          parents={samples}
          isTwin={children.some((it) => it !== child && it.name && it.name === child.name)}
          onChange={(changed) => withChildren(children.map((it) => (it === child ? changed : it)))}
          onRemove={() => withChildren(children.filter((it) => it !== child))}
        />
      ))}
      {key && table && (
        <div>
          <Button
            size="xs"
            variant="default"
            maw="100%"
            leftSection={<Icon name="plus" size={13} />}
            onClick={() => {
              const path = `${settings.path?.split("?")[0] ?? ""}/{${table}.${key}}/`;
              withChildren([...children, newList({ path })]);
            }}
          >
            Add a child of {table}
          </Button>
        </div>
      )}
    </Stack>
  );
}

function Child({ isTwin, onRemove, ...props }: Props & { isTwin: boolean; onRemove: () => void }) {
  const { list, onChange } = props;
  return (
    <Stack component="fieldset" className="child" aria-label={`Child ${list.name}`.trim()}>
      <Group justify="space-between" align="flex-end" wrap="nowrap">
        <TextInput
          label="Child's table"
          autoComplete="off"
          // Under another name it would lose the settings that only the file shows.
          readOnly={list.isSaved}
          value={list.name}
          error={isTwin && "Another child has this name."}
          onChange={(event) => onChange({ ...list, name: event.target.value.trim() })}
        />
        <Button size="xs" variant="subtle" color="red" flex="none" onClick={onRemove}>
          Remove child
        </Button>
      </Group>
      <ListEditor {...props} />
    </Stack>
  );
}

function obstacleTo({ settings }: List, parents: Sample[]): string | undefined {
  if (isWithheld(settings.path)) return "It holds a variable or a secret, which only runs fill in.";
  if (!parents.length) return "Read its parent first, for a record to try it with.";
}

async function firstWithRecords(endpointId: string, { settings }: List, parents: Sample[]) {
  const tried: { reading: Reading; parent: number }[] = [];
  for (const [parent, sample] of parents.entries()) {
    tried.unshift({ reading: await readHttp(endpointId, addressOf(settings, sample)), parent });
    if (tried[0]?.reading.detection) break;
  }
  return tried[0] as (typeof tried)[number];
}
