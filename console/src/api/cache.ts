import { useDebouncedValue } from "@mantine/hooks";
import {
  MutationCache,
  QueryCache,
  QueryClient,
  type UseQueryResult,
  useMutation,
  useQueryClient,
} from "@tanstack/react-query";
import { useMemo, useState } from "react";
import { hasCode, SIGNED_OUT, TOO_SLOW, UNREACHABLE } from "./client";

export function createCache(): QueryClient {
  // The server query decides whether the sign-in page shows.
  const onError = (error: Error) => {
    if (hasCode(error, SIGNED_OUT)) {
      void cache.invalidateQueries({ queryKey: ["server"] }, { cancelRefetch: false });
    }
  };
  const cache: QueryClient = new QueryClient({
    queryCache: new QueryCache({ onError }),
    mutationCache: new MutationCache({ onError }),
    defaultOptions: {
      // A server on this machine answers even when the browser is offline.
      queries: { networkMode: "always", retry: false },
      mutations: { networkMode: "always", gcTime: 0 },
    },
  });
  return cache;
}

/** A mutation that stays pending until the pipelines on the page have been read again. */
export function useChange<Input = void>(change: (input: Input) => Promise<unknown>) {
  const cache = useQueryClient();
  return useMutation({
    mutationFn: change,
    onSettled: (_, error) =>
      hasCode(error, UNREACHABLE, TOO_SLOW) || cache.invalidateQueries({ queryKey: ["units"] }),
  });
}

/** A query with no data forgets its error during each new try. This keeps it, so nothing blinks. */
export function useLastError({ error, isPending }: UseQueryResult): Error | null {
  const [last, setLast] = useState(error);
  if (!isPending && error !== last) setLast(error);
  return isPending ? last : error;
}

/** What is being typed, once it has rested, and whether something newer is waiting. */
export function useSettled<Value>(value: Value, wait = 300): [Value, boolean] {
  // As text, so that an equal value from a later render does not start the wait again.
  const latest = JSON.stringify(value);
  const [settled] = useDebouncedValue(latest, wait);
  return [useMemo(() => JSON.parse(settled), [settled]), settled !== latest];
}
