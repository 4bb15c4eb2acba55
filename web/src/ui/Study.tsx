import { RotateCw } from "lucide-react";
import type { ComponentProps, ReactNode } from "react";
import { useCancelTask, type Task } from "../api/tasks";
import { isActive } from "../runs/runs";
import { Button } from "./Button";
import { Card } from "./Card";
import { Loaded } from "./Loaded";
import { Meter } from "./Meter";
import { ErrorNotice, Notice } from "./Notice";

interface Props<Result> {
  title: string;
  query: ComponentProps<typeof Loaded<Task<Result>>>["query"];
  children: (result: Result, task: Task) => ReactNode;
}

/** Shows a task's result, or how far it has come. */
export function Study<Result>({ title, query, children }: Props<Result>) {
  const cancel = useCancelTask();
  function show(task: Task<Result>) {
    if (task.result) return children(task.result, task);
    if (isActive(task)) {
      return (
        <Card
          title={title}
          hint={task.state === "queued" && "Waiting for a worker."}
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
