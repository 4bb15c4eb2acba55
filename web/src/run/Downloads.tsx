import { Download } from "lucide-react";
import type { ReactNode } from "react";
import { downloadUrl } from "../api/queries";
import type { Run, RunDetail } from "../api/types";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";

const titles = { submission: "Submission", oof: "Out-of-fold predictions", test: "Test predictions", model: "Model" };

interface SubmissionProps {
  run: Pick<Run, "id">;
  variant?: "primary";
  children: ReactNode;
}

export function SubmissionButton({ run, ...rest }: SubmissionProps) {
  return <LinkButton to={downloadUrl(run, "submission")} reloadDocument download icon={Download} {...rest} />;
}

export function Downloads({ run }: { run: RunDetail }) {
  if (run.downloads.length === 0) return null;
  return (
    <Card title="Files" flush>
      <table>
        <tbody>
          {run.downloads.map((file) => (
            <tr key={file}>
              <td>
                <a href={downloadUrl(run, file)} download className="inline">
                  <Download />
                  {titles[file]}
                </a>
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
