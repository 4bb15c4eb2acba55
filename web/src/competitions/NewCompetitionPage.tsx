import { FlaskConical } from "lucide-react";
import { useNavigate } from "react-router";
import { useCreateSample } from "../api/mutations";
import { competitionPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { UploadForm } from "./UploadForm";

function SampleOffer() {
  const navigate = useNavigate();
  const sample = useCreateSample();
  // The welcome page goes away once a competition exists, and mutate's callbacks with it; a promise outlives it.
  const create = () =>
    sample.mutateAsync(undefined).then(
      ({ id }) => navigate(competitionPath(id)),
      () => undefined,
    );
  return (
    <Card title="No files at hand?">
      <div className="stack">
        <p className="muted">
          Podium generates a small competition and trains a few runs on it, so that you can look around.
        </p>
        <Button icon={FlaskConical} busy={sample.isPending} onClick={() => void create()}>
          Try a sample competition
        </Button>
        <ErrorNotice error={sample.error} />
      </div>
    </Card>
  );
}

export function NewCompetitionPage({ title = "New competition" }: { title?: string }) {
  return (
    <Page
      title={title}
      subtitle="Start from a competition's files. The id, target, task and column kinds are worked out for you to check."
    >
      <div className="with-aside">
        <UploadForm />
        <SampleOffer />
      </div>
    </Page>
  );
}
