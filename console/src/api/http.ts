import type { ResultOf } from "gql.tada";
import { ASKS_SOURCE, graphql, request } from "./client";

const READ = graphql(`
  query ReadHttp($endpointId: String!, $path: String!) {
    readHttp(endpointId: $endpointId, path: $path) {
      status reply problem
      detection { name http columns findings doubts fields records }
    }
  }
`);

export type Reading = ResultOf<typeof READ>["readHttp"];
export type Detection = NonNullable<Reading["detection"]>;

export const readHttp = async (endpointId: string, path: string) =>
  (await request(READ, { endpointId, path }, undefined, ASKS_SOURCE)).readHttp;
