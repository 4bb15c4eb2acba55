import { Plus } from "lucide-react";
import { useRef } from "react";
import { useChangeCompetition, useUpload } from "../api/mutations";
import type { FileRole } from "../api/types";
import { useCompetition } from "../competitions/context";
import { UploadStatus } from "../competitions/UploadStatus";
import { formatBytes } from "../lib/format";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { FileInput } from "../ui/FileInput";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, Select } from "../ui/Select";

const roles = optionsOf<FileRole>({
  train: "Train",
  test: "Test",
  sample_submission: "Sample submission",
  solution: "Solution",
  unused: "Not used",
});

export function Files() {
  const { id, files } = useCompetition();
  const change = useChangeCompetition(id);
  const upload = useUpload(id);
  const chooser = useRef<HTMLInputElement>(null);
  const add = (
    <Button icon={Plus} busy={upload.isPending} onClick={() => chooser.current?.click()}>
      Add files
    </Button>
  );
  const status = (
    <>
      <UploadStatus upload={upload} />
      <ErrorNotice error={change.error} />
    </>
  );
  return (
    <Card title="Files" actions={add} status={status} flush>
      <FileInput ref={chooser} hidden onFiles={(chosen) => upload.mutate({ files: chosen })} />
      <table>
        <tbody>
          {files.map((file) => (
            <tr key={file.id}>
              <th scope="row" className="fill truncate" title={file.name}>
                {file.name}
              </th>
              <td className="numeric muted">{formatBytes(file.bytes)}</td>
              <td>
                <Select
                  aria-label={`Role of ${file.name}`}
                  value={file.role}
                  options={roles}
                  disabled={change.isPending}
                  onChange={(role) => change.mutate({ roles: { [file.id]: role } })}
                />
              </td>
            </tr>
          ))}
        </tbody>
      </table>
    </Card>
  );
}
