import type { UseQueryResult } from "@tanstack/react-query";
import { CircleAlert, RotateCw } from "lucide-react";
import type { ReactNode } from "react";
import { isGone } from "../api/client";
import { Button } from "./Button";
import { Empty } from "./Empty";
import styles from "./Loaded.module.css";

interface Props<T> {
  query: Pick<UseQueryResult<T>, "data" | "error"> & { refetch: () => unknown };
  children: (data: T) => ReactNode;
}

/** Shows a query's data, or its loading or error state. Data once loaded stays when a refresh fails, unless it was deleted. */
export function Loaded<T>({ query, children }: Props<T>) {
  if (query.data !== undefined && !isGone(query.error)) return children(query.data);
  if (!query.error) {
    return (
      <div className={styles.skeleton} role="status" aria-label="Loading" aria-busy>
        <span />
        <span />
      </div>
    );
  }
  const retry = (
    <Button icon={RotateCw} onClick={() => query.refetch()}>
      Try again
    </Button>
  );
  return (
    <div role="alert">
      <Empty icon={CircleAlert} title="This could not be loaded" action={retry}>
        {query.error.message}
      </Empty>
    </div>
  );
}
