import type { KeyboardEvent } from "react";

/**
 * For a field with a list: Enter takes the first option for the text, if none is highlighted.
 *
 * Mantine highlights it as the text changes. That misses options that the server sends later, and
 * the timer that clears the highlight of a closed list can fire after the list has opened again.
 */
export function takeFirst({ key, nativeEvent, currentTarget }: KeyboardEvent<HTMLInputElement>) {
  if (key !== "Enter" || nativeEvent.isComposing || !currentTarget.value.trim()) return;
  const list = document.getElementById(currentTarget.getAttribute("aria-controls") ?? "");
  const first = list?.querySelector<HTMLElement>("[role=option]:not([data-combobox-disabled])");
  if (!first || list?.querySelector("[data-combobox-selected]")) return;
  nativeEvent.preventDefault();
  first.click();
}
