import { CircleAlert, SearchX } from "lucide-react";
import { useRouteError } from "react-router";
import { LinkButton } from "../ui/Button";
import { Empty } from "../ui/Empty";

const home = (
  <LinkButton to="/" reloadDocument>
    Go to competitions
  </LinkButton>
);

export function NotFound() {
  return (
    <Empty icon={SearchX} title="There is no page at this address" action={home}>
      <title>Not found · Podium</title>
      The link may be mistyped, or what it led to has been deleted.
    </Empty>
  );
}

export function Crashed() {
  return (
    <Empty icon={CircleAlert} title="This page could not be shown" action={home}>
      {String(useRouteError())}
    </Empty>
  );
}
