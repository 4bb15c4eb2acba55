import { formatPercent } from "../lib/format";
import { Meter } from "../ui/Meter";
import { ErrorNotice } from "../ui/Notice";

interface Upload {
  isPending: boolean;
  progress: number;
  error: Error | null;
}

export function UploadStatus({ upload: { isPending, progress, error } }: { upload: Upload }) {
  if (!isPending) return <ErrorNotice error={error} />;
  return (
    <div className="row">
      <Meter share={progress} progressOf="Upload" />
      <span className="muted small">
        {progress < 1 ? `Uploading, ${formatPercent(progress)}` : "Reading the files…"}
      </span>
    </div>
  );
}
