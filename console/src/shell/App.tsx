import { Center, Loader, Stack } from "@mantine/core";
import { useLastError } from "../api/cache";
import { useServer } from "../api/server";
import { OverviewPage } from "../overview/OverviewPage";
import { PipelinePage } from "../pipeline/PipelinePage";
import { NewPage } from "../settings/NewPage";
import { Outdated } from "../ui/Loaded";
import { Notice } from "../ui/Notice";
import { Clock, Time } from "../ui/Time";
import { Actions } from "./Actions";
import { ConfigProblems } from "./ConfigProblems";
import { NEW_HTTP, NEW_JIRA, pipelineIn, useRoute } from "./routes";
import { SignIn } from "./SignIn";
import { TopBar } from "./TopBar";

export function App() {
  const query = useServer();
  const error = useLastError(query);
  const server = query.data;
  if (server === null) return <SignIn />;
  if (!server && !error) {
    return (
      <Center h="80vh">
        <Loader size="sm" role="status" aria-label="Loading" />
      </Center>
    );
  }
  return (
    <Actions troubled={error !== null || Boolean(server?.configProblems.length)}>
      <TopBar server={server} />
      <Clock ahead={server ? Date.parse(server.now) - query.dataUpdatedAt : 0}>
        <Stack component="main" className="page" pt="lg" pb={48}>
          {error && (
            <div className="pinned">
              <Notice tone="bad" title="No connection to headwater">
                {error.message} This page keeps trying
                {server && (
                  <>
                    , and shows what it read <Time value={server.now} />
                  </>
                )}
                .
              </Notice>
            </div>
          )}
          {server && (
            <Outdated value={error !== null}>
              <ConfigProblems server={server} />
              <Page />
            </Outdated>
          )}
        </Stack>
      </Clock>
    </Actions>
  );
}

function Page() {
  const route = useRoute();
  const { unitId, tab } = pipelineIn(route);
  if (unitId) return <PipelinePage key={unitId} unitId={unitId} tab={tab} />;
  if (route === NEW_JIRA) return <NewPage key={route} kind="jira" />;
  return route === NEW_HTTP ? <NewPage key={route} kind="http" /> : <OverviewPage />;
}
