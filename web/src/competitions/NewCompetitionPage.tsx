import { FlaskConical } from "lucide-react";
import { useNavigate } from "react-router";
import { useCreateSample } from "../api/mutations";
import { useCompetitions } from "../api/queries";
import { competitionPath } from "../lib/paths";
import { Button } from "../ui/Button";
import { Callout } from "../ui/Callout";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import styles from "./NewCompetitionPage.module.css";
import { UploadForm } from "./UploadForm";

function SampleOffer() {
  const navigate = useNavigate();
  const sample = useCreateSample();
  const create = () => sample.mutate(undefined, { onSuccess: ({ id }) => void navigate(competitionPath(id)) });
  return (
    <>
      <Callout title="No files at hand?" text="Look around a generated competition with a few runs.">
        <Button icon={FlaskConical} busy={sample.isPending} onClick={create}>
          Try a sample competition
        </Button>
      </Callout>
      <ErrorNotice error={sample.error} />
    </>
  );
}

export function NewCompetitionPage() {
  const first = useCompetitions().data?.length === 0;
  return (
    <div className={styles.page}>
      <Page
        title={first ? "Welcome to Podium" : "New competition"}
        subtitle="Start from a competition's files. Podium works out the id, target, task and column kinds for you to check."
      >
        <UploadForm />
        <SampleOffer />
      </Page>
    </div>
  );
}
