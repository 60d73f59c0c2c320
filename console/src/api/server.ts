import { useQuery, useQueryClient } from "@tanstack/react-query";
import type { ResultOf } from "gql.tada";
import { graphql, hasCode, post, request, SIGNED_OUT } from "./client";

const SERVER = graphql(`
  query Server { server { version configFile configProblems execution now } }
`);
const ENDPOINTS = graphql(`
  query Endpoints { endpoints { id type isSource isSink hasTables } }
`);
const TIME_ZONES = graphql("query TimeZones { timeZones }");

export type Server = ResultOf<typeof SERVER>["server"];
export type Endpoint = ResultOf<typeof ENDPOINTS>["endpoints"][number];

/** Seconds. This answer costs the server nothing, so one that takes longer is hung. */
const HEARTBEAT = 8;

/** Null when signed out. That is data and no error, so that a later outage cannot undo it. */
export function useServer() {
  return useQuery({
    queryKey: ["server"],
    queryFn: async ({ signal }) => {
      try {
        return (await request(SERVER, {}, signal, HEARTBEAT)).server;
      } catch (error) {
        if (hasCode(error, SIGNED_OUT)) return null;
        throw error;
      }
    },
    refetchInterval: 3000,
  });
}

export function useSignOut() {
  const cache = useQueryClient();
  return async () => {
    await post("signout", {}, undefined, HEARTBEAT).catch((error: Error) => {
      error.message = `You are still signed in. ${error.message}`;
      throw error;
    });
    await cache.cancelQueries();
    cache.setQueryData(["server"], null);
    sessionStorage.clear();
  };
}

export function useEndpoints() {
  return useQuery({
    queryKey: ["endpoints"],
    queryFn: async ({ signal }) => (await request(ENDPOINTS, {}, signal)).endpoints,
  });
}

export function useTimeZones() {
  return useQuery({
    queryKey: ["zones"],
    queryFn: async ({ signal }) => (await request(TIME_ZONES, {}, signal)).timeZones,
    staleTime: Number.POSITIVE_INFINITY,
  });
}
