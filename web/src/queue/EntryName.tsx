import { Link } from "react-router";
import type { BacklogEntry } from "../api/queue";
import { runPath } from "../lib/paths";

export function EntryName({ entry }: { entry: BacklogEntry }) {
  const { run_id: id, competition_id, name, kind } = entry;
  if (!id) return `Task: ${kind.replaceAll("_", " ")}`;
  return <Link to={runPath({ id, competition_id })}>{`#${id} ${name}`}</Link>;
}
