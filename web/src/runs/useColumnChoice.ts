import { useCallback } from "react";
import { toggled } from "../lib/collections";
import { useSearchValue } from "../lib/search";
import type { RunColumn } from "../logged/columns";

const listed = (ids: string) => ids.split(",").filter(Boolean);

/** The address lists the usual columns that are hidden, and the optional ones that are shown. */
export function useColumnChoice() {
  const [hide, setHide] = useSearchValue("hide");
  const [show, setShow] = useSearchValue("show");
  const isShown = useCallback(
    ({ id, optional }: RunColumn) => (optional ? listed(show).includes(id) : !listed(hide).includes(id)),
    [hide, show],
  );
  function toggle({ id, optional }: RunColumn) {
    if (optional) setShow(toggled(listed(show), id).join(","));
    else setHide(toggled(listed(hide), id).join(","));
  }
  return { isShown, toggle };
}
