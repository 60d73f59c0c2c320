import { Group, Loader, MultiSelect, Pill, Text } from "@mantine/core";
import { useRef, useState } from "react";
import { Icon } from "../ui/Icon";
import { takeFirst } from "../ui/takeFirst";
import { finder, MOST, matching, type Option } from "./options";

export interface Selection {
  values: string[];
  onChange: (values: string[]) => void;
}

interface Props extends Selection {
  label: string;
  /** What no value means. */
  blank: string;
  options?: Option[];
  /** What the search has found, where the server does the searching. */
  found?: Option[];
  onSearch?: (search: string) => void;
  loading: boolean;
  /** Whether text that is not an option may be added. */
  typed: boolean;
  /** Whether each value would be among the options if Jira knew it. */
  complete: boolean;
  caseMatters?: boolean;
  note?: string;
}

export function Picker(props: Props) {
  const { label, values, options = [], loading } = props;
  const input = useRef<HTMLInputElement>(null);
  const [search, setSearch] = useState("");
  const find = finder(options, props.caseMatters);
  const chosen = [...new Set(values)];
  const taken = new Set(chosen.map((value) => find(value)?.value ?? value));
  // A reference to a variable is resolved only when the pipeline runs.
  const unlisted = chosen.filter((v) => props.complete && !find(v) && !v.includes("${"));

  const free = (props.found ?? matching(options, search)).filter(({ value }) => !taken.has(value));
  const offered = new Map(free.slice(0, MOST).map((option) => [option.value, option]));
  const text = search.trim();
  if (props.typed && text && !find(text) && !taken.has(text)) {
    offered.set(text, { value: text, hint: "Add as typed" });
  }
  const more =
    free.length > MOST ? [{ value: "\n", label: "Type to find more…", disabled: true }] : [];

  function changeSearch(next: string) {
    setSearch(next);
    props.onSearch?.(next);
  }

  return (
    <MultiSelect
      ref={input}
      label={label}
      placeholder={chosen.length ? undefined : props.blank}
      description={
        unlisted.length ? (
          <span className="toned prose" data-tone="warn">
            Jira does not list {unlisted.join(", ")}.
          </span>
        ) : (
          props.note
        )
      }
      searchable
      openOnFocus={false}
      selectFirstOptionOnChange
      data={[...offered.keys(), ...more]}
      filter={({ options }) => options}
      nothingFoundMessage={loading ? "Asking Jira…" : props.typed ? "Type a value" : "No match"}
      rightSection={loading ? <Loader size={14} color="gray" /> : undefined}
      className="picker"
      value={chosen}
      onChange={props.onChange}
      searchValue={search}
      onSearchChange={changeSearch}
      onKeyDown={takeFirst}
      renderOption={({ option }) => (
        <Group gap="xs" wrap="nowrap" miw={0}>
          <span className="nowrap">{offered.get(option.value)?.label ?? option.label}</span>
          <Text span size="xs" opacity={0.7} truncate>
            {offered.get(option.value)?.hint}
          </Text>
        </Group>
      )}
      renderPill={({ value = "", onRemove }) => {
        const option = find(value);
        const label = option?.label ?? option?.value ?? value;
        const name = option?.hasNamesake ? `${label} (${option.hint})` : label;
        const flagged = unlisted.includes(value);
        return (
          <Pill
            className={flagged ? "flagged" : undefined}
            title={flagged ? "Jira does not list this" : option?.hint}
            withRemoveButton
            removeButtonProps={{
              "aria-label": `Remove ${name}`,
              "aria-hidden": false,
              tabIndex: 0,
            }}
            onRemove={() => {
              onRemove?.();
              input.current?.focus();
            }}
          >
            {flagged && <Icon name="alert" size={12} />} {name}
          </Pill>
        );
      }}
    />
  );
}
