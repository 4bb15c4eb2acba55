import { FileSpreadsheet, Link2, Plus } from "lucide-react";
import { useRef, useState } from "react";
import { useChangeCompetition, useUpload } from "../api/mutations";
import type { FileRole } from "../api/types";
import { useCompetition } from "../competitions/context";
import { UploadStatus } from "../competitions/UploadStatus";
import { formatBytes, plural } from "../lib/format";
import { Button, IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { Empty } from "../ui/Empty";
import { FileInput } from "../ui/FileInput";
import { ErrorNotice } from "../ui/Notice";
import { optionsOf, Select } from "../ui/Select";
import styles from "./Files.module.css";
import { JoinDialog, type DataFile } from "./JoinDialog";

// In the order in which the card lists them.
const roleTitles: Record<FileRole, string> = {
  train: "Train",
  labels: "Labels",
  test: "Test",
  sample_submission: "Sample submission",
  solution: "Solution",
  lookup: "Lookup table",
  history: "History",
  features: "Feature table",
  extra_rows: "Extra rows",
  unused: "Not used",
};

const place = ({ role }: DataFile) => Object.keys(roleTitles).indexOf(role);

export function Files() {
  const { id, files, columns } = useCompetition();
  const change = useChangeCompetition(id);
  const upload = useUpload(id);
  const chooser = useRef<HTMLInputElement>(null);
  const [joining, setJoining] = useState<DataFile>();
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
  const hint = columns.length > 0 && "Add a table of your own features, with the id, to make a new version of the data";
  return (
    <Card title="Files" hint={hint} actions={add} status={status} flush>
      <FileInput ref={chooser} hidden onFiles={(chosen) => upload.mutate({ files: chosen })} />
      {columns.length === 0 && (
        <Empty icon={FileSpreadsheet} title="No train table yet">
          Add train, test, the sample submission and any other tables, or the zip that holds them.
        </Empty>
      )}
      <table>
        <tbody>
          {files
            .toSorted((a, b) => place(a) - place(b))
            .map((file) => (
              <tr key={file.id}>
                <th scope="row" className="fill">
                  <div className={styles.file}>
                    <span className="truncate" title={file.name}>
                      {file.name}
                    </span>
                    <span className="muted small">{file.survey.note}</span>
                  </div>
                </th>
                <td className="numeric muted">{file.survey.rows && plural(file.survey.rows, "row")}</td>
                <td className="numeric muted">{formatBytes(file.bytes)}</td>
                <td>
                  <Select
                    aria-label={`Role of ${file.name}`}
                    value={file.role}
                    options={optionsOf(roleTitles)}
                    disabled={change.isPending}
                    onChange={(role) => change.mutate({ roles: { [file.id]: role } })}
                  />
                </td>
                <td className={styles.action}>
                  {file.survey.columns && (file.survey.join ?? file.role === "unused") && (
                    <IconButton label={`Choose how ${file.name} joins`} icon={Link2} onClick={() => setJoining(file)} />
                  )}
                </td>
              </tr>
            ))}
        </tbody>
      </table>
      {joining && <JoinDialog file={joining} onClose={() => setJoining(undefined)} />}
    </Card>
  );
}
