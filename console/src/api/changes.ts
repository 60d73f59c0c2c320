import type { VariablesOf } from "gql.tada";
import { graphql, request } from "./client";

const SAVE = graphql(`
  mutation Save($input: IngestionUnitInput!) { saveIngestionUnit(input: $input) { unitId } }
`);
const REMOVE = graphql(`
  mutation Remove($unitId: String!, $revision: String!) {
    removeIngestionUnit(unitId: $unitId, revision: $revision)
  }
`);
const START = graphql(`
  mutation Start($unitId: String!, $sweep: Boolean!, $force: Boolean!) {
    runIngestionUnit(unitId: $unitId, sweep: $sweep, force: $force) { unitId }
  }
`);
const BACKFILL = graphql(`
  mutation Backfill($unitId: String!, $since: String!, $until: String) {
    backfillIngestionUnit(unitId: $unitId, since: $since, until: $until) { unitId }
  }
`);
const CANCEL = graphql(`
  mutation Cancel($unitId: String!) { cancelIngestionUnit(unitId: $unitId) { unitId } }
`);
const PAUSE = graphql(`
  mutation Pause($unitId: String!, $paused: Boolean!) {
    pauseIngestionUnit(unitId: $unitId, paused: $paused) { unitId }
  }
`);
const VERIFY = graphql(`
  mutation Verify($unitId: String!) { verifyIngestionUnit(unitId: $unitId) { unitId } }
`);
const CANCEL_VERIFY = graphql(`
  mutation CancelVerify($unitId: String!) { cancelVerification(unitId: $unitId) { unitId } }
`);
const REPAIR = graphql(`
  mutation Repair($unitId: String!, $force: Boolean!) {
    repairIngestionUnit(unitId: $unitId, force: $force) { unitId }
  }
`);
const RETRY = graphql(`
  mutation Retry($unitId: String!) { retrySetAside(unitId: $unitId) { unitId } }
`);
const DROP = graphql(`
  mutation Drop($unitId: String!, $ids: [String!]) {
    dropSetAside(unitId: $unitId, ids: $ids) { unitId }
  }
`);
const SET_CURSOR = graphql(`
  mutation SetCursor($unitId: String!, $key: String!, $value: String!, $seen: String!) {
    setCursor(unitId: $unitId, key: $key, value: $value, seen: $seen) { unitId }
  }
`);
const RESET_CURSOR = graphql(`
  mutation ResetCursor($unitId: String!, $key: String) {
    resetCursor(unitId: $unitId, key: $key) { unitId }
  }
`);

export type UnitInput = VariablesOf<typeof SAVE>["input"];

export const save = (input: UnitInput) => request(SAVE, { input });
export const remove = (unitId: string, revision: string) => request(REMOVE, { unitId, revision });
export const start = (unitId: string) => request(START, { unitId, sweep: false, force: false });
export const sweep = (unitId: string, force: boolean) =>
  request(START, { unitId, sweep: true, force });
export const backfill = (unitId: string, since: string, until: string | null) =>
  request(BACKFILL, { unitId, since, until });
export const cancel = (unitId: string) => request(CANCEL, { unitId });
export const pause = (unitId: string, paused: boolean) => request(PAUSE, { unitId, paused });
export const verify = (unitId: string) => request(VERIFY, { unitId });
export const cancelVerify = (unitId: string) => request(CANCEL_VERIFY, { unitId });
export const repair = (unitId: string, force: boolean) => request(REPAIR, { unitId, force });
export const retry = (unitId: string) => request(RETRY, { unitId });
export const drop = (unitId: string, ids: string[] | null) => request(DROP, { unitId, ids });
export const setCursor = (unitId: string, key: string, value: string, seen: string) =>
  request(SET_CURSOR, { unitId, key, value, seen });
export const resetCursor = (unitId: string, key: string | null) =>
  request(RESET_CURSOR, { unitId, key });
