import type { ReactNode } from "react";
import { titleOf, useLoadedBoard } from "./board";

/** The first cell of a row about a submission. */
export function SubmissionHeader({ id, children }: { id: number | undefined; children?: ReactNode }) {
  const submission = useLoadedBoard().submissions.find((one) => one.id === id);
  return (
    <th scope="row" className="fill truncate" title={submission?.name}>
      {children} {submission && titleOf(submission)}
    </th>
  );
}
