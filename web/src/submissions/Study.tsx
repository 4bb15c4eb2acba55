import { RotateCw } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useCancelTask, type Task } from "../api/submissions";
import { isActive } from "../runs/runs";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Loaded } from "../ui/Loaded";
import { Meter } from "../ui/Meter";
import { ErrorNotice, Notice } from "../ui/Notice";
import { titleOf, useLoadedBoard } from "./board";

interface Props<Result> {
  title: string;
  query: ComponentProps<typeof Loaded<Task<Result>>>["query"];
  children: (result: Result) => ReactNode;
}

/** Shows a task's result, or how far it has come. */
export function Study<Result>({ title, query, children }: Props<Result>) {
  const cancel = useCancelTask();
  function show(task: Task<Result>) {
    if (task.result) return children(task.result);
    if (isActive(task)) {
      return (
        <Card
          title={title}
          hint={task.state === "queued" && "Waiting for the CPU worker."}
          actions={<Button onClick={() => cancel.mutate(task)}>Cancel</Button>}
          status={<ErrorNotice error={cancel.error} />}
        >
          <Meter share={task.progress} progressOf={title} />
        </Card>
      );
    }
    const retry = (
      <Button icon={RotateCw} onClick={() => query.refetch()}>
        Start again
      </Button>
    );
    return (
      <Card title={title} actions={retry}>
        <Notice tone={task.error ? "bad" : "muted"}>{task.error || "It was cancelled."}</Notice>
      </Card>
    );
  }
  return <Loaded query={query}>{show}</Loaded>;
}

/** The first cell of a row about a submission. */
export function SubmissionHeader({ id, children }: { id: number | undefined; children?: ReactNode }) {
  const submission = useLoadedBoard().submissions.find((one) => one.id === id);
  return (
    <th scope="row" className="fill truncate" title={submission?.name}>
      {children} {submission && titleOf(submission)}
    </th>
  );
}
