import { Eye, EyeOff } from "lucide-react";
import { useState } from "react";
import { Outlet } from "react-router";
import { useBoard } from "../api/submissions";
import { useCompetition } from "../competitions/context";
import { SetupNeeded } from "../competitions/SetupNeeded";
import { competitionPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Tabs } from "../ui/Tabs";

const tabs = {
  "": "All",
  "/leaderboard": "Leaderboard",
  "/compare": "Differences",
  "/shake-up": "Shake-up",
  "/drift": "Train against test",
};

export function SubmissionsPage() {
  const { id, problem, solution } = useCompetition();
  // Kept out of the address, so that no link or reload gives the private scores away.
  const [showPrivate, setShowPrivate] = useState(false);
  const board = useBoard(id, showPrivate);
  if (problem) return <SetupNeeded title="Submissions" />;
  const reveal = solution && solution.private_rows > 0 && (
    <Button icon={showPrivate ? EyeOff : Eye} onClick={() => setShowPrivate(!showPrivate)}>
      {showPrivate ? "Hide" : "Show"} private scores
    </Button>
  );
  const path = competitionPath(id, "submissions");
  return (
    <Page title="Submissions" actions={reveal}>
      <Tabs label="Submissions" tabs={Object.entries(tabs).map(([to, title]) => ({ to: path + to, title }))} />
      <Loaded query={board}>
        {(loaded) => (
          <>
            {loaded.marking && (
              <Notice tone={loaded.marking.error ? "bad" : "muted"} title="Scoring against the solution">
                {loaded.marking.error || <Meter share={loaded.marking.progress} progressOf="Scoring" />}
              </Notice>
            )}
            <Outlet context={loaded} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
