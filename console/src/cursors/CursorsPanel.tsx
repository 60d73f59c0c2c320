import { useState } from "react";
import { useSettled } from "../api/cache";
import { type Cursor, isJira, type Unit, useCursors } from "../api/units";
import { datasetsOf, useScope } from "../filters/scope";
import { SteadyButton } from "../ui/Buttons";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import { Panel } from "../ui/Panel";
import { Pager, useOffset } from "../ui/paging";
import { SearchBox } from "../ui/SearchBox";
import { CursorTable } from "./CursorTable";
import { ResetDialog } from "./ResetDialog";
import { RewindDialog } from "./RewindDialog";

const PAGE = 10;

type Asking = { to: "rewind"; cursor: Cursor } | { to: "reset"; cursor: Cursor | null };

export function CursorsPanel({ unit }: { unit: Unit }) {
  const [typed, setTyped] = useState("");
  const [search] = useSettled(typed.trim());
  const [offset, turn] = useOffset(search);
  const query = useCursors(unit, search, offset, PAGE);
  const [asking, setAsking] = useState<Asking | null>(null);
  const close = () => setAsking(null);
  const locked = unit.activeRun !== null;
  const [isLong, setLong] = useState(false);
  if (!isLong && (query.data?.total ?? 0) > PAGE) setLong(true);
  const tools = (
    <>
      {locked && <span className="quiet">Locked while it runs</span>}
      {isLong && (
        <SearchBox
          label={isJira(unit) ? "Find a project" : "Find a parent"}
          value={typed}
          onChange={setTyped}
        />
      )}
      <SteadyButton
        size="xs"
        variant="default"
        disabled={locked}
        onClick={() => setAsking({ to: "reset", cursor: null })}
      >
        Reset all
      </SteadyButton>
    </>
  );
  return (
    <Panel title="Cursors" tools={tools}>
      <Loaded query={query} what="the cursors">
        {({ cursors, total }) => (
          <>
            {cursors.length ? (
              <CursorTable
                cursors={cursors}
                locked={locked}
                onAsk={(to, cursor) => setAsking({ to, cursor })}
              />
            ) : search || offset ? (
              <Empty title="No cursor matches" />
            ) : (
              <None unit={unit} />
            )}
            <Pager offset={offset} size={PAGE} shown={cursors.length} total={total} onTurn={turn} />
          </>
        )}
      </Loaded>
      {asking?.to === "rewind" && (
        <RewindDialog unit={unit} cursor={asking.cursor} onClose={close} />
      )}
      {asking?.to === "reset" && <ResetDialog unit={unit} cursor={asking.cursor} onClose={close} />}
    </Panel>
  );
}

function None({ unit }: { unit: Unit }) {
  const { narrowedBy } = useScope(datasetsOf(unit));
  const why =
    narrowedBy === "ISSUES"
      ? "Each project gets one when its issues are first loaded."
      : "Jira's lists are read whole.";
  return (
    <Empty title="No cursors">
      {isJira(unit) ? why : "A good run leaves one if the input has statePersistence."}
    </Empty>
  );
}
