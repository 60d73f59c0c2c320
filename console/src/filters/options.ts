import { fold } from "../ui/format";

export interface Option {
  value: string;
  label?: string;
  hint?: string;
  /** Whether another has its label, so that only the hint tells them apart. */
  hasNamesake?: boolean;
  /** Other ways in which a saved filter may name it. */
  aliases?: string[];
}

/** The most that a picker lists at once. */
export const MOST = 50;

/** Finds the option that a saved value stands for. */
export function finder(
  options: Option[],
  caseMatters = false,
): (value: string) => Option | undefined {
  const plain = caseMatters ? String : fold;
  const byName = new Map<string, Option>();
  for (const option of options) {
    for (const alias of option.aliases ?? []) byName.set(plain(alias), option);
  }
  for (const option of options) byName.set(plain(option.value), option);
  return (value) => byName.get(plain(value));
}

/** The options that hold `search`: exact matches first, then those that begin with it. */
export function matching(options: Option[], search: string): Option[] {
  const wanted = fold(search);
  if (!wanted) return options;
  const ranks: Option[][] = [[], [], [], []];
  for (const option of options) {
    const name = fold(option.label ?? option.value);
    if (option.value === search.trim()) ranks[0]?.push(option);
    else if (name.startsWith(wanted)) ranks[name === wanted ? 1 : 2]?.push(option);
    else if (`${name} ${fold(option.hint ?? "")}`.includes(wanted)) ranks[3]?.push(option);
  }
  return ranks.flat();
}
