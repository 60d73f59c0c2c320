import { useSessionStorage } from "@mantine/hooks";
import { useEffect } from "react";
import type { Filter, Unit } from "../api/units";
import { NO_FILTER, sameFilter } from "./filter";

interface Draft {
  filter: Filter;
  /** What was saved when the editing began. */
  base: Filter;
}

/** Unsaved edits. They outlast polling, a visit to another page, a reload and signing in again. */
export function useDraft(unit: Unit) {
  const saved = unit.filter ?? NO_FILTER;
  const [stored, store] = useSessionStorage<Draft | null>({
    key: `headwater-draft:${unit.unitId}`,
    defaultValue: null,
    getInitialValueInEffect: false,
  });
  const draft = stored && !sameFilter(stored.filter, saved) ? stored : null;
  // Kept, it would come back to life when the saved filter changes again, and undo that change.
  const isSpent = stored !== null && draft === null;
  useEffect(() => {
    if (isSpent) store(null);
  }, [isSpent, store]);
  return {
    filter: draft?.filter ?? saved,
    changed: draft !== null,
    overtaken: draft !== null && !sameFilter(draft.base, saved),
    edit: (filter: Filter) =>
      store(sameFilter(filter, saved) ? null : { filter, base: draft?.base ?? saved }),
    discard: () => store(null),
  };
}
