import { useCompetition } from "../competitions/context";
import { Card } from "../ui/Card";

export function SubmissionPreview() {
  const { header, rows } = useCompetition().submission_preview;
  if (header.length === 0) {
    return (
      <Card title="Submission">
        <p className="muted">A preview appears once there is a target and a test file.</p>
      </Card>
    );
  }
  return (
    <Card title="Submission" hint="The layout of every run's submission, with stand-ins for predictions" flush>
      <table className="dense">
        <thead>
          <tr>
            {header.map((name, index) => (
              <th key={index}>{name}</th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((cells, row) => (
            <tr key={row}>
              {cells.map((cell, index) => (
                <td key={index}>
                  <code>{cell}</code>
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
