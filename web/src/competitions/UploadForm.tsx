import { FileSpreadsheet, X } from "lucide-react";
import { useState } from "react";
import { useNavigate } from "react-router";
import { useUpload } from "../api/mutations";
import { formatBytes } from "../lib/format";
import { competitionPath } from "../lib/paths";
import { Button, IconButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { DropZone } from "../ui/DropZone";
import { NameField } from "../ui/NameField";
import { UploadStatus } from "./UploadStatus";

export function UploadForm() {
  const navigate = useNavigate();
  const upload = useUpload();
  const [name, setName] = useState("");
  const [files, setFiles] = useState<File[]>([]);

  function add(added: File[]) {
    upload.reset();
    setFiles([...files.filter((file) => !added.some((other) => other.name === file.name)), ...added]);
  }

  return (
    <Card>
      <form
        className="stack"
        onSubmit={(event) => {
          event.preventDefault();
          upload.mutate(
            { files, name: name.trim() },
            { onSuccess: ({ id }) => void navigate(competitionPath(id, "data")) },
          );
        }}
      >
        <DropZone
          title="Drop train, test and the other files, or Kaggle's zip"
          disabled={upload.isPending}
          onFiles={add}
        >
          CSV (plain, gzip or zip) or Parquet. Labels and side tables are joined. With just a name, the files can come
          later.
        </DropZone>
        {files.length > 0 && (
          <ul aria-label="Chosen files">
            {files.map((file) => (
              <li key={file.name} className="row">
                <FileSpreadsheet className="muted" />
                <span className="truncate">{file.name}</span>
                <span className="push muted small">{formatBytes(file.size)}</span>
                <IconButton
                  label={`Remove ${file.name}`}
                  icon={X}
                  disabled={upload.isPending}
                  onClick={() => setFiles(files.filter((other) => other !== file))}
                />
              </li>
            ))}
          </ul>
        )}
        <NameField value={name} onChange={setName} />
        <UploadStatus upload={upload} />
        <div className="push">
          <Button type="submit" variant="primary" busy={upload.isPending} disabled={files.length === 0 && !name.trim()}>
            Create competition
          </Button>
        </div>
      </form>
    </Card>
  );
}
