import { Pause, Play } from "lucide-react";
import { usePauseQueue, useQueue } from "../api/queue";
import { Button } from "../ui/Button";
import { Loaded } from "../ui/Loaded";
import { ErrorNotice, Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Entries } from "./Entries";
import { Stopped } from "./Stopped";
import { Workers } from "./Workers";

export function QueuePage() {
  const query = useQueue();
  const pause = usePauseQueue();
  const paused = query.data?.paused ?? false;
  const toggle = query.data && (
    <Button
      variant={paused ? "primary" : undefined}
      icon={paused ? Play : Pause}
      busy={pause.isPending}
      onClick={() => pause.mutate(!paused)}
    >
      {paused ? "Resume the queue" : "Pause the queue"}
    </Button>
  );
  return (
    <Page title="Queue" subtitle="The workers of every machine, and the work of every competition." actions={toggle}>
      <ErrorNotice error={pause.error} />
      {paused && <Notice tone="warn">Nothing is trained until you resume the queue.</Notice>}
      <Loaded query={query}>
        {(queue) => (
          <>
            <Workers queue={queue} />
            <Entries queue={queue} />
            <Stopped entries={queue.stopped} />
          </>
        )}
      </Loaded>
    </Page>
  );
}
