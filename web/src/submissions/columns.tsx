import { Download, Medal, Pencil, TriangleAlert } from "lucide-react";
import { Link } from "react-router";
import { submissionUrl, type Part, type Submission } from "../api/submissions";
import type { Competition } from "../api/types";
import { formatCount, formatScore, formatTime, none } from "../lib/format";
import { runPath } from "../lib/paths";
import { Badge } from "../ui/Badge";
import { IconButton, LinkButton } from "../ui/Button";
import type { Column } from "../ui/DataTable";
import { partTitles, parts, sentAt } from "./board";

const medalColors = { gold: "var(--warn)", silver: "var(--series-7)", bronze: "var(--series-5)" };

function name(submission: Submission) {
  const { id, name, description, duplicate_of: original, has_file: hasFile, notices } = submission;
  return (
    <span className="inline" title={[name, description].filter(Boolean).join("\n")}>
      <span className="muted">#{id}</span>
      <span className="truncate">
        {name} <span className="muted">{description}</span>
      </span>
      {original !== null && <Badge color="var(--warn)">Same as #{original}</Badge>}
      {!hasFile && <Badge>No file</Badge>}
      {notices.length > 0 && (
        <Badge color="var(--warn)" icon={TriangleAlert} title={notices.join("\n")}>
          Notice
        </Badge>
      )}
    </span>
  );
}

function result({ score, standing }: Submission[Part], hidden: boolean) {
  if (score === null && hidden) return <span className="muted">hidden</span>;
  return (
    <span className="inline">
      {standing && (
        <Badge
          icon={standing.medal && Medal}
          color={standing.medal && medalColors[standing.medal]}
          title={`Rank ${formatCount(standing.rank)}${standing.medal ? `, ${standing.medal}` : ""}`}
        >
          {formatCount(standing.rank)} {standing.medal}
        </Badge>
      )}
      {formatScore(score)}
    </span>
  );
}

interface Options {
  competition: Competition;
  privateHidden: boolean;
  /** The parts that have a leaderboard. */
  ranked: Part[];
  onFinal: (submission: Submission) => void;
  onEdit: (submission: Submission) => void;
}

export function submissionColumns({
  competition,
  privateHidden,
  ranked,
  onFinal,
  onEdit,
}: Options): Column<Submission>[] {
  const score = { numeric: true, descendingFirst: competition.metric.higher_is_better };
  return [
    { id: "name", header: "Submission", width: 370 - 80 * ranked.length, value: (row) => row.name, cell: name },
    {
      id: "run",
      header: "Run",
      width: 64,
      value: (row) => row.run_id ?? undefined,
      cell: ({ run_id: id }) =>
        id === null ? none : <Link to={runPath({ id, competition_id: competition.id })}>#{id}</Link>,
    },
    {
      id: "cv",
      header: "CV",
      width: 90,
      ...score,
      value: (row) => row.cv ?? undefined,
      cell: (row) => formatScore(row.cv),
    },
    ...parts.map((part): Column<Submission> => ({
      id: part,
      header: partTitles[part],
      width: ranked.includes(part) ? 176 : 96,
      ...score,
      value: (row) => row[part].score ?? undefined,
      cell: (row) => result(row[part], part === "private" && privateHidden && row.has_file),
    })),
    {
      id: "time",
      header: "Time",
      width: 126,
      descendingFirst: true,
      value: (row) => Date.parse(sentAt(row)),
      cell: (row) => <span className="muted">{formatTime(sentAt(row))}</span>,
    },
    {
      id: "final",
      header: "Final",
      width: 64,
      descendingFirst: true,
      value: (row) => Number(row.final),
      cell: (row) => (
        <input type="checkbox" aria-label={`Final pick #${row.id}`} checked={row.final} onChange={() => onFinal(row)} />
      ),
    },
    {
      id: "actions",
      header: <span className="visually-hidden">Actions</span>,
      width: 116,
      cell: (row) => (
        <span className="inline">
          <IconButton icon={Pencil} label={`Edit #${row.id}`} onClick={() => onEdit(row)} />
          {row.has_file && (
            <LinkButton
              to={submissionUrl(row)}
              reloadDocument
              download
              variant="quiet"
              icon={Download}
              aria-label={`Download #${row.id}`}
            />
          )}
        </span>
      ),
    },
  ];
}
