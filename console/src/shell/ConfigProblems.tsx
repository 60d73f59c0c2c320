import type { Server } from "../api/server";
import { counted, figure } from "../ui/format";
import { Listing } from "../ui/Listing";
import { Notice } from "../ui/Notice";

const SHOWN = 3;

export function ConfigProblems({ server: { configFile, configProblems } }: { server: Server }) {
  if (!configProblems.length) return null;
  const kinds = byKind(configProblems).slice(0, SHOWN);
  return (
    <Notice tone="warn" title={`${configFile} has ${counted(configProblems.length, "problem")}`}>
      The last good version keeps running meanwhile.
      {kinds.map(([first, ...alike]) => (
        <div key={first} className="problem">
          {first} {alike.length > 0 && <b>And {figure(alike.length)} more like it.</b>}
        </div>
      ))}
      {kinds.length < configProblems.length && (
        <details>
          <summary>All of them</summary>
          <Listing label="All problems">{configProblems.join("\n")}</Listing>
        </details>
      )}
    </Notice>
  );
}

/** Problems are alike if they differ only in their line, and in whose they are. */
function byKind(problems: string[]): string[][] {
  const kinds = new Map<string, string[]>();
  for (const problem of problems) {
    const kind = problem.replace(/^.*?:\d+: ((pipelines|endpoints)\.[\w-]+)?/, "");
    if (!kinds.get(kind)?.push(problem)) kinds.set(kind, [problem]);
  }
  return [...kinds.values()];
}
