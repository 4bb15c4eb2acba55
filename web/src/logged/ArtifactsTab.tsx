import { Download, File, FolderOpen } from "lucide-react";
import { previewBytes, useArtifacts, useArtifactText, type Artifact } from "../api/logged";
import { formatBytes } from "../lib/format";
import { useSearchValue } from "../lib/search";
import { useRun } from "../run/context";
import { LinkButton } from "../ui/Button";
import { Card } from "../ui/Card";
import { DataTable, type Column } from "../ui/DataTable";
import { Empty } from "../ui/Empty";
import { Loaded } from "../ui/Loaded";
import styles from "./ArtifactsTab.module.css";

const nameOf = ({ model, path }: Artifact) => (model ? `${model}/${path}` : path);

/** HTML is shown as its source, so nothing in an artifact runs. */
function TextPreview({ artifact }: { artifact: Artifact }) {
  return (
    <Loaded query={useArtifactText(artifact)}>
      {(text) =>
        text === null ? (
          <Empty icon={File} title="No preview">
            Only images and text are shown here.
          </Empty>
        ) : (
          <>
            <pre className={styles.text}>{text}</pre>
            {artifact.bytes > previewBytes && (
              <p className="muted small">These are the first {formatBytes(previewBytes)}.</p>
            )}
          </>
        )
      }
    </Loaded>
  );
}

function Preview({ artifact }: { artifact: Artifact }) {
  const download = (
    <LinkButton to={artifact.url} reloadDocument download icon={Download}>
      Download
    </LinkButton>
  );
  return (
    <Card title={nameOf(artifact)} hint={formatBytes(artifact.bytes)} actions={download}>
      {artifact.image ? (
        <img className={styles.image} src={`${artifact.url}?${artifact.hash}`} alt={artifact.path} />
      ) : (
        <TextPreview artifact={artifact} />
      )}
    </Card>
  );
}

function Browser({ artifacts }: { artifacts: Artifact[] }) {
  const [url, setUrl] = useSearchValue("file");
  const chosen = artifacts.find((artifact) => artifact.url === url) ?? artifacts[0];
  if (!chosen) {
    return (
      <Card>
        <Empty icon={FolderOpen} title="No artifacts">
          The files and models that the client logs appear here.
        </Empty>
      </Card>
    );
  }
  const link = (artifact: Artifact) => (
    <button type="button" className={styles.name} title={nameOf(artifact)} onClick={() => setUrl(artifact.url)}>
      {nameOf(artifact)}
    </button>
  );
  const size = (artifact: Artifact) => <span className="muted">{formatBytes(artifact.bytes)}</span>;
  const columns: Column<Artifact>[] = [
    { id: "name", header: "File", width: 240, value: nameOf, cell: link },
    { id: "size", header: "Size", width: 90, numeric: true, value: ({ bytes }) => bytes, cell: size },
  ];
  return (
    <div className={styles.browser}>
      <Card flush>
        <DataTable
          label="Artifacts"
          rows={artifacts}
          columns={columns}
          rowKey={(artifact) => artifact.url}
          rowHeight={34}
          isSelected={(artifact) => artifact === chosen}
          empty={null}
        />
      </Card>
      <Preview artifact={chosen} />
    </div>
  );
}

export function ArtifactsTab() {
  return <Loaded query={useArtifacts(useRun())}>{(artifacts) => <Browser artifacts={artifacts} />}</Loaded>;
}
