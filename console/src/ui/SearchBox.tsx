import { TextInput } from "@mantine/core";
import { Icon } from "./Icon";

interface Props {
  label: string;
  value: string;
  onChange: (value: string) => void;
}

export function SearchBox({ label, value, onChange }: Props) {
  return (
    <TextInput
      type="search"
      size="xs"
      className="search"
      aria-label={label}
      placeholder={label}
      leftSection={<Icon name="search" size={14} />}
      value={value}
      onChange={(event) => onChange(event.target.value)}
    />
  );
}
