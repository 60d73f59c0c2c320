import { Box, Skeleton, Stack } from "@mantine/core";
import type { UseQueryResult } from "@tanstack/react-query";
import { createContext, type ReactNode, use } from "react";
import { useLastError } from "../api/cache";
import { hasCode, TOO_SLOW, UNREACHABLE } from "../api/client";
import { Failure } from "./Notice";

/** Whether what the page shows could not be read again, and so may no longer be true. */
export const Outdated = createContext(false);

interface Props<Data> {
  query: UseQueryResult<Data>;
  what: string;
  children: (data: Data) => ReactNode;
}

/** Once there is data it stays, also when a later poll fails, so that no open form is lost. */
export function Loaded<Data>({ query, what, children }: Props<Data>) {
  const error = useLastError(query);
  const outdated = use(Outdated);
  // The shell already says so when the server is down or hung.
  const isKnown = hasCode(error, UNREACHABLE) || (outdated && hasCode(error, TOO_SLOW));
  const failure = error && !isKnown && (
    <Box p="md">
      <Failure title={`Could not read ${what}`} error={error} retry={query.refetch} />
    </Box>
  );
  if (query.data === undefined && !failure) {
    return (
      <Stack p="md" gap="sm" role="status" aria-label={`Loading ${what}`}>
        <Skeleton h={18} w="35%" />
        <Skeleton h={18} />
        <Skeleton h={18} w="80%" />
      </Stack>
    );
  }
  return (
    <Outdated value={outdated || error !== null}>
      {failure}
      {query.data !== undefined && children(query.data)}
    </Outdated>
  );
}
