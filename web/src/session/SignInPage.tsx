import { useState, type SubmitEvent } from "react";
import { Button } from "../ui/Button";
import { Card } from "../ui/Card";
import { Field } from "../ui/Field";
import { ErrorNotice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { useSignIn } from "./session";
import styles from "./SignInPage.module.css";

export function SignInPage() {
  const [token, setToken] = useState("");
  const signIn = useSignIn();
  function submit(event: SubmitEvent) {
    event.preventDefault();
    signIn.mutate(token);
  }
  return (
    <main className={styles.page}>
      <img src="/favicon.svg" alt="" width={36} height={36} />
      <Page title="Sign in" subtitle="This Podium server asks for its token.">
        <Card>
          <form className="stack" onSubmit={submit}>
            <Field
              label="Token"
              hint={
                <>
                  It is in the file <code>token</code> in the server's data folder.
                </>
              }
            >
              {(control) => (
                <input
                  {...control}
                  type="password"
                  autoComplete="current-password"
                  autoFocus
                  required
                  value={token}
                  onChange={(event) => setToken(event.target.value)}
                />
              )}
            </Field>
            <ErrorNotice error={signIn.error} />
            <Button type="submit" variant="primary" busy={signIn.isPending}>
              Sign in
            </Button>
          </form>
        </Card>
      </Page>
    </main>
  );
}
