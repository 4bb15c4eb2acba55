import { Upload } from "lucide-react";
import { useState, type ReactNode } from "react";
import styles from "./DropZone.module.css";
import { Empty } from "./Empty";
import { FileInput } from "./FileInput";

interface Props {
  title: string;
  disabled: boolean;
  onFiles: (files: File[]) => void;
  children: ReactNode;
}

/** An unseen file input covers the zone, so dropping, clicking and the keyboard are all the browser's own. */
export function DropZone({ title, disabled, onFiles, children }: Props) {
  const [over, setOver] = useState(false);
  return (
    <div className={styles.zone} data-over={over}>
      <Empty icon={Upload} title={title} action={<span className={styles.browse}>Or choose files</span>}>
        {children}
      </Empty>
      <FileInput
        aria-label={title}
        title=""
        disabled={disabled}
        onDragEnter={() => setOver(true)}
        onDragLeave={() => setOver(false)}
        onDrop={() => setOver(false)}
        onFiles={onFiles}
      />
    </div>
  );
}
