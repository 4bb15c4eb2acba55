import { apiRoot } from "../api/client";
import { useCompetition } from "../competitions/context";
import { formatList, plural } from "../lib/format";
import { Badge } from "../ui/Badge";
import { Card } from "../ui/Card";

export function Versions() {
  const { id, version, versions, problem, test_rows: testRows } = useCompetition();
  if (versions.length === 0) return null;
  const downloads = (testRows > 0 ? ["train", "test"] : ["train"]).map((part) => (
    <a key={part} className="small" href={`${apiRoot}/competitions/${id}/tables/${part}`} download>
      Download {part}
    </a>
  ));
  return (
    <Card title="Versions" hint="A run keeps the tables that it trained on" actions={!problem && downloads} flush>
      <table>
        <tbody>
          {versions.toReversed().map(({ number, files, columns }) => (
            <tr key={number}>
              <th scope="row">Version {number}</th>
              <td className="fill truncate muted" title={formatList(files)}>
                {formatList(files)}
              </td>
              <td>{number === version && <Badge color="var(--accent)">In use</Badge>}</td>
              <td className="numeric muted">{columns > 0 && plural(columns, "column")}</td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
