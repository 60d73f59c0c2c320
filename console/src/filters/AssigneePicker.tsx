import { useDebouncedValue } from "@mantine/hooks";
import { useState } from "react";
import { type User, useSavedUsers, useUserSearch } from "../api/jira";
import { fold } from "../ui/format";
import { finder, MOST, type Option } from "./options";
import { Picker, type Selection } from "./Picker";

const UNASSIGNED: Option = { value: "unassigned", label: "Unassigned", aliases: ["empty", "null"] };
const isNobody = finder([UNASSIGNED]);

export function AssigneePicker({ endpointId, ...selection }: Selection & { endpointId: string }) {
  const [search, setSearch] = useState("");
  const [settled] = useDebouncedValue(search.trim(), 250);
  const [picked, setPicked] = useState<Option[]>([]);
  const first = useUserSearch(endpointId, "", MOST + 1);
  const results = useUserSearch(endpointId, settled, MOST + 1);
  const ids = selection.values.filter((id) => !isNobody(id));
  const known = useSavedUsers(endpointId, ids);

  const waiting = settled !== search.trim() || results.isPending;
  const seen = [first, results, known].flatMap(({ data }) => data?.users ?? []);
  const found = waiting ? [] : asOptions(results.data?.users ?? [], seen);
  const refused = first.data?.canListUsers === false;
  const checked = known.data?.canListUsers === true && !known.isPlaceholderData;
  const failure = results.error && "Users could not be searched. Type an account ID or a login.";
  return (
    <Picker
      label="Assignees"
      blank="Anyone"
      options={[
        UNASSIGNED,
        ...(checked ? [] : picked),
        ...found,
        ...asOptions(known.data?.users ?? [], seen),
      ]}
      found={waiting ? [] : withNobody(found, fold(search))}
      onSearch={setSearch}
      loading={waiting}
      typed={refused || results.isError}
      complete={checked}
      note={
        refused
          ? "This account may not list users. Type an account ID or a login."
          : (failure ?? undefined)
      }
      values={selection.values}
      onChange={(values) => {
        // The search that found a user is cleared before the look-up by ID gives the name.
        setPicked([...picked, ...found].filter(({ value }) => values.includes(value)));
        selection.onChange(values);
      }}
    />
  );
}

/** Enter takes the first, so "Una" must find Una before it finds Unassigned. */
function withNobody(people: Option[], search: string): Option[] {
  if (!search || search === UNASSIGNED.value) return [UNASSIGNED, ...people];
  return UNASSIGNED.value.startsWith(search) ? [...people, UNASSIGNED] : people;
}

function asOptions(users: User[], seen: User[]): Option[] {
  return users.map(({ accountId, displayName, email, active, savedAs }) => ({
    value: accountId,
    label: displayName,
    hint: `${email ?? accountId}${active ? "" : " · inactive"}`,
    hasNamesake: seen.some((it) => it.displayName === displayName && it.accountId !== accountId),
    aliases: savedAs ? [savedAs] : [],
  }));
}
